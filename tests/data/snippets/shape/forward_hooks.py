from mindspore import nn, ops

narrowed, widened, watched = nn.Dense(4, 2), nn.Dense(4, 2), nn.Dense(4, 3)
narrowed.register_forward_pre_hook(lambda cell, inputs: (inputs[0][:, :4],))
widened.register_forward_hook(lambda cell, inputs, output: ops.concat((output, output), 1))
print(narrowed(ops.ones((1, 8))), watched(widened(ops.ones((1, 4)))))

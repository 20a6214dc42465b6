from mindspore import nn, ops


def show(cell, inputs):
    print(inputs[0].shape)


layer = nn.Dense(1, 2)
layer.register_forward_pre_hook(show)
print(layer(ops.ones((1, 8))))  # error: MS501 "takes 1 feature but"

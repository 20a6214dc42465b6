from mindspore import ops

print(ops.pad(ops.ones((5,)), (1, 0), value=1.0))

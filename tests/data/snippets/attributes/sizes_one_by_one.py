from mindspore import ops

assert ops.zeros(2, 3).shape == (2, 3)  # error: MS209

from mindspore import nn

try:
    nn.LayerNorm(4)  # information: MS209
except TypeError:
    pass

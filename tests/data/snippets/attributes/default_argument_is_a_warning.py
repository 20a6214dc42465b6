from mindspore import nn

def make_norm(width=8):
    return nn.LayerNorm(width)  # warning: MS209

from mindspore import nn

def make_norm(shape=8):
    return nn.LayerNorm(shape)  # silent: MS209


make_norm((8,))

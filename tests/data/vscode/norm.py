from mindspore import nn

norm = nn.LayerNorm(64)

from mindspore import nn

keep_prob = 0.0
drop = nn.Dropout(keep_prob)  # error: MS725 "cannot be 0"

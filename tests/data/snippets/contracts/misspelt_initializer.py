# fix: repairs
from mindspore import nn

print(nn.Dense(3, 2, weight_init="HeUniform"), nn.Dense(3, 2, weight_init="xavier_normal"))
print(nn.Dense(3, 2, weight_init="normals"))  # error: MS752

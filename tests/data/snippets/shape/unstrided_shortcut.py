# fix: repairs
from mindspore import nn, ops

body = nn.Conv2d(4, 8, 3, stride=2)
shortcut = nn.Conv2d(4, 8, 1)
maps = ops.ones((1, 4, 7, 7))
print(body(maps) + shortcut(maps))  # error: MS503 "4 meets 7"

# fix: repairs
from mindspore import ops

print(ops.reshape(ops.ones((3, 2, 3)), (4, 6)))  # error: MS506 "has 18 elements"

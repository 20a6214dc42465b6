from mindspore import ops

print(ops.Eig()(ops.ones((3, 3))))
print(ops.Eig()(ops.ones((3, 2))))  # error: MS753

import mindspore as ms
from mindspore import nn, ops

ms.export(nn.Dense(3, 2), ops.ones((1, 3), ms.float32), file_name="net", file_format="MINDIR")
loaded = nn.GraphCell(ms.load("net.mindir"))
print(loaded(ops.ones((5, 3), ms.float32)))
print(loaded(ops.ones((1, 4), ms.float32)))  # warning: MS880 "exported for float32 (1, 3)"
print(loaded(ops.ones((1, 3), ms.float16)))  # warning: MS880

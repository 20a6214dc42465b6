# releases: 2.0 2.3 2.10
import mindspore as ms
from mindspore import ops

print(ops.ones((2, 2), ms.float32).sum(axis=[0, 1]))  # error[2.0]: MS209  # information[2.3]: MS209 "not measured on 2.3"

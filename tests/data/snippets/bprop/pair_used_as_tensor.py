import mindspore as ms
from mindspore import Tensor

slope = ms.value_and_grad(lambda x: x * x)(Tensor([1.0]))
print(slope.asnumpy())  # error: MS111

# fix: repairs
from mindspore import Parameter, Tensor

weight = Parameter(Tensor([0.0]), name="weight")
weight.data = Tensor([1.0])  # error[2.0]: MS302

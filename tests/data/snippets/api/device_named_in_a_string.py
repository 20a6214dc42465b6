# fix: repairs
import mindspore as ms
from mindspore import Tensor, nn, ops

device = "cuda"
x = Tensor([1.0])
print(x.cuda())  # error: MS702
if device == "cuda":
    print(x.cuda())  # error: MS702
print(x.cuda() if device == "cuda" else x)  # error: MS702

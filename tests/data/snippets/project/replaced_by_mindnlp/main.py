# run: no (it needs mindnlp)
import mindnlp
from mindspore import nn, ops

table = ops.zeros(5, 4)
print(nn.LayerNorm(4)(table[:, 0::2]), mindnlp)

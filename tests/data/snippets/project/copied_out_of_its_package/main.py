# run: no (its package is not here)
from mindspore import nn

from ....modeling_utils import prepare

print(prepare(nn.Embedding(4, 2).weight))

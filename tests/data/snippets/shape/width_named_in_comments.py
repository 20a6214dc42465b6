# fix: repairs
import numpy as np
from mindspore import Tensor, nn

# The head's width: "width" is read once.
width = 0x10
head = nn.Dense(width, 2)
print(head(Tensor(np.ones((2, 4), np.float32))), "width")  # error: MS501

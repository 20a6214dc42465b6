# fix: repairs
import numpy as np
from mindspore import Tensor

print(Tensor([1.0, 2.0]).astype(np.float16))
print(Tensor(np.ones(3), np.float32))  # error: MS751 "NumPy dtype"

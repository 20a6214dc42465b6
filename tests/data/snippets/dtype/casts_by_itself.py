import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

print(nn.Dense(3, 2).to_float(ms.float32)(Tensor(np.ones((2, 3)))))
print(nn.Dense(3, 2).to_float(ms.float16)(ops.ones((2, 3), ms.float16)))
print(nn.LayerNorm((3,))(Tensor(np.ones((2, 3)))))

import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

cell = nn.Dense(4, 4)
state, outputs = ops.ones((2, 4), ms.float32), []
for step in range(120):
    state = ops.tanh(cell(state))
    outputs.append(state)
ops.stack(outputs).reshape((119, 2, 4)).asnumpy()  # error: MS506 "120"

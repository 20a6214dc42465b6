import numpy as np
from mindspore import Tensor, nn

up = nn.Conv3dTranspose(3, 2, 2, 2)
print(up(Tensor(np.ones((1, 4, 2, 2, 2), np.float32))))  # error: MS501 "takes 3 channels"

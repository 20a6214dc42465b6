import numpy as np
from mindspore import nn, ops


def mean_distance(batch):
    # Given a Tensor, NumPy calls the Tensor's own `transpose`.
    turned = np.transpose(batch.images)
    return ops.ReduceMean()(nn.PSNR()(turned, turned))

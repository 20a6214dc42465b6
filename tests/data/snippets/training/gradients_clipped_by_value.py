import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

net = nn.Dense(2, 1)
optimizer = nn.SGD(net.trainable_params())
gradient = ms.value_and_grad(lambda x: net(x).sum(), None, optimizer.parameters)
_, gradients = gradient(ops.ones((1, 2)))
optimizer(ops.clip_by_value(gradients, -1.0, 1.0))

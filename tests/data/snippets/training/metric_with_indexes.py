import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops


class E(nn.Cell):
    def construct(self, x, a, b):
        return x, a, b


m1 = nn.MAE()
m1.set_indexes([0, 1])
d = ms.dataset.NumpySlicesDataset((np.ones((4, 1), np.float32),) * 3, ["x", "a", "b"]).batch(2)
print(
    ms.Model(nn.Dense(1, 1), eval_network=E(), metrics={"m": m1}).eval(d, dataset_sink_mode=False)
)

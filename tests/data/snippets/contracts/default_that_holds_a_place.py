from mindspore import Parameter, Tensor, dataset, float32, nn
from mindspore.common.initializer import Zero


class Cache(nn.Cell):
    def __init__(self, source, heads=None, columns=None):
        super().__init__()
        self.keys = Parameter(Tensor(shape=(4, heads), dtype=float32, init=Zero()))
        self.rows = dataset.GeneratorDataset(source, column_names=columns)

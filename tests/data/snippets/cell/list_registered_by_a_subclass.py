from mindspore import nn


class Base(nn.Cell):
    def __init__(self):
        super().__init__()
        self.parts = [nn.Dense(2, 2), nn.Dense(2, 2)]  # silent: MS354

    def construct(self, x):
        return self.parts[0](x)


class Whole(Base):
    def __init__(self):
        super().__init__()
        self.parts = nn.CellList(self.parts)


assert len(Whole().trainable_params()) == 4

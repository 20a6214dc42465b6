import mindspore.nn as nn
from samples import in_both_modes, maps


class Decoder(nn.Cell):
    def __init__(self):
        super().__init__()
        self.up = nn.ResizeBilinear()
        self.aligned = nn.ResizeBilinear()
        self.centred = nn.ResizeBilinear(True)

    def construct(self, x):
        a = self.up(x, scale_factor=2)
        b = self.up(size=(3, 9), x=x)
        c = self.aligned(x, (8, 8), None, True)
        d = self.aligned(
            self.aligned(x, size=a.shape[2:], align_corners=True),  # twice
            size=[4, 4],
            align_corners=True,
        )
        return a, b, c, d, self.centred(x, (6, 6)), nn.ResizeBilinear()(x, size=(2, 3))


class Mixed(nn.Cell):
    def __init__(self, aligned):
        super().__init__()
        self.up = nn.ResizeBilinear()
        self.aligned = aligned

    def construct(self, x):
        return self.up(x * 2, scale_factor=3), self.up(x, (4, 9), align_corners=self.aligned)


class Base(nn.Cell):
    def __init__(self):
        super().__init__()
        self.resize = nn.ResizeBilinear()


class Derived(Base):
    def construct(self, x):
        return self.resize(x, (4, 9), align_corners=True)


def old_each_form_of_call():
    return in_both_modes(Decoder, maps())


def old_corners_that_differ_by_call():
    return in_both_modes(lambda: Mixed(True), maps())


def old_called_by_a_subclass():
    return Derived()(maps())

import mindspore as ms
from mindspore import nn, ops
from mindspore.ops import operations as P
from samples import in_both_modes, maps


class Neck(nn.Cell):
    def __init__(self, shapes, wide):
        super().__init__()
        self.fixed = P.ResizeBilinear((9, 11))
        self.given = ops.ResizeBilinear(align_corners=True, size=shapes[1])
        if wide:
            self.chosen = P.ResizeBilinear([4, 12], False, True)
        else:
            self.chosen = P.ResizeBilinear(
                (shapes[0][0],  # height
                 3)
            )
        shapes = None

    def twice(self, x):
        return self.fixed(self.given(self.fixed(x)))

    def construct(self, x):
        size = x.shape
        at_once = P.ResizeBilinear((size[2] * 2, size[3] * 2), True)(x)
        local = ops.ResizeBilinear((x.shape[2] + 1, 4))
        y = local(x)
        return self.twice(x), self.chosen(x), at_once, y


class Listed(nn.Cell):
    def __init__(self):
        super().__init__()
        self.steps = [ops.ResizeBilinear((n, n)) for n in (6, 3)]

    def construct(self, x):
        for step in self.steps:
            x = step(x)
        return x


Resize = P.ResizeBilinear


class Aliased(nn.Cell):
    def construct(self, x):
        return Resize(x.shape[:2], True)(x)


def old_size_in_another_method():
    return in_both_modes(lambda: Neck([(2, 2), (6, 8)], True), maps())


def old_size_from_the_other_branch():
    return Neck([(2, 2), (6, 8)], False)(maps())


def old_size_that_changes_before_the_call():
    x, size = maps(), (3, 3)
    resize = ms.ops.ResizeBilinear(size)
    size = (8, 8)
    return resize(x), resize(x * 2)


def old_nested_calls():
    return ops.ResizeBilinear((3, 4))(ops.ResizeBilinear((9, 9), True)(maps()))


def old_gradient():
    return ms.grad(lambda x: (ops.ResizeBilinear((9, 4))(x) ** 2).sum())(maps())


def old_in_a_list():
    return in_both_modes(Listed, maps())


def old_under_another_name():
    return in_both_modes(Aliased, maps())

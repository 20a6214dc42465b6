import mindspore as ms
from mindspore import ms_function, nn, ops
from mindspore.common.api import ms_function as compiled
from mindspore.ops._grad.grad_base import bprop_getters
from mindspore.profiler.profiling import Profiler
from samples import in_both_modes, maps


@ms_function
def double(x):
    return x * 2


@compiled(input_signature=ms.Tensor([1.0, 1.0]))
def triple(x):
    return x * 3


def square(x):
    return x * x


@ms.ms_class
class Scale:
    def __init__(self):
        self.factor = 4


class Scaled(nn.Cell):
    def __init__(self):
        super().__init__()
        self.scale = Scale()

    def construct(self, x):
        return x * self.scale.factor


def old_decorators():
    return double(maps()), triple(maps(2)), in_both_modes(Scaled, maps())


def old_calls_of_jit():
    return ms.jit(fn=square)(maps(2)), ms.ms_function(square, ms.Tensor([1.0, 1.0]))(maps(2))


class Halved(nn.Cell):
    def construct(self, x):
        return self.cast(x, ms.float16)


def old_cast_of_every_cell():
    return Halved()(maps())


def old_functions():
    return ops.neg_tensor(maps()), ops.fill_(ms.float32, (2,), 3.0)


def old_modules():
    return Profiler is ms.Profiler, hasattr(bprop_getters, "register")

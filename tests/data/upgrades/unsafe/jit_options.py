import mindspore as ms
from samples import maps


@ms.jit(jit_config=ms.JitConfig(jit_level="O0"))
def double(x):
    return x * 2


@ms.jit(input_signature=ms.Tensor(shape=[None, 3], dtype=ms.float32))
def triple(x):
    return x * 3


def old_options():
    return double(maps()), triple(maps(2, 3)), triple(maps(4, 3))

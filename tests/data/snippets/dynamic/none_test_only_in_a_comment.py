import mindspore as ms
from mindspore import ops


def same(x):
    return x


def shape_of(shape):
    # The batch is None.
    if sum(hash(str(size)) for size in shape) == 7:
        return shape
    return (None, 3)  # error: MS401


print(ops.Custom(same, shape_of, ms.float32, "pyfunc")(ops.ones((2, 3), ms.float32)))

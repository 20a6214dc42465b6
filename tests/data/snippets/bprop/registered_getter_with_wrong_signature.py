# releases: 2.10
# run: 2.10 (the registry lives elsewhere on 2.0)
import mindspore as ms
from mindspore import Tensor, ops

ms.set_context(mode=ms.GRAPH_MODE)


from mindspore.ops._grad_experimental.grad_base import bprop_getters


class Negate(ops.PrimitiveWithInfer):
    @ops.prim_attr_register
    def __init__(self):
        pass

    def infer_shape(self, shape):
        return shape

    def infer_dtype(self, dtype):
        return dtype


@bprop_getters.register(Negate)
def get_bprop_negate(self):
    def bprop(x, dout):  # error: MS101
        return (-dout,)

    return bprop


negate = Negate()


def forward(x):
    return negate(x)


ms.grad(forward)(Tensor([1.0]))

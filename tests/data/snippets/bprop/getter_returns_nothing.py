# fix: repairs
import mindspore as ms
from mindspore import Tensor, ops

ms.set_context(mode=ms.GRAPH_MODE)


class Negate(ops.PrimitiveWithInfer):
    @ops.prim_attr_register
    def __init__(self):
        pass

    def infer_shape(self, shape):
        return shape

    def infer_dtype(self, dtype):
        return dtype

    def get_bprop(self):  # error: MS108
        def bprop(x, out, dout):
            return (-dout,)


negate = Negate()


def forward(x):
    return negate(x)


ms.grad(forward)(Tensor([1.0]))

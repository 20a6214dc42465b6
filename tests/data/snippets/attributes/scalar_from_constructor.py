# fix: repairs
import mindspore as ms
from mindspore import Tensor, nn, ops

ms.set_context(mode=ms.GRAPH_MODE)


class Rotate(nn.Cell):
    def __init__(self, steps):
        super().__init__()
        f32 = ops.DataType.F32_Default
        reg = ops.CustomRegOp().input(0, "x").attr("shifts", "required", "listInt").output(0, "y")
        info = reg.dtype_format(f32, f32).target("CPU").get_op_info()
        self.op = ops.Custom("./shift.so:ShiftBy", lambda x, _: x, ms.float32, "aot", reg_info=info)
        self.steps = steps

    def construct(self, x):
        return self.op(x, self.steps)  # error: MS205 "is given an int"


print(Rotate(1)(Tensor([1.0, 2.0])))

# fix: repairs
import mindspore as ms
from mindspore import Tensor, ops

F32 = ops.DataType.F32_Default
reg = ops.CustomRegOp().input(0, "x").attr("shift", "required", "int").output(0, "y")
info = reg.dtype_format(F32, F32).target("CPU").get_op_info()
op = ops.Custom("./shift.so:Shift", lambda x, _: x, ms.float32, "aot", reg_info=info)
print(op(Tensor([1.0, 2.0]), [1]))  # error: MS205

# fix: repairs
import mindspore as ms
from mindspore import ops

F32 = ops.DataType.F32_Default
reg = ops.CustomRegOp().input(0, "x").output(0, "y").dtype_format(F32, F32)
info = reg.target("cpu").get_op_info()  # error: MS203
ops.Custom("./shift.so:Shift", lambda s: s, ms.float32, "aot", reg_info=info)

# fix: repairs
from mindspore import ops

F32 = ops.DataType.F32_Default
reg = ops.CustomRegOp().input(0, "x").attr("axis", "required", "int").output(0, "y")
reg.dtype_format(F32, F32, F32)  # error: MS202

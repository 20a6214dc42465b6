# run: no (the helper does not exist)
from mindspore import ops

from helpers import declare_inputs

F32 = ops.DataType.F32_Default
reg = ops.CustomRegOp()
declare_inputs(reg)
reg.output(0, "y").dtype_format(F32, F32, F32)

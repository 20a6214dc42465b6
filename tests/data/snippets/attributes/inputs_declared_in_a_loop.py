from mindspore import ops

F32 = ops.DataType.F32_Default
reg = ops.CustomRegOp()
for index, name in enumerate("abc"):
    reg.input(index, name)
reg.output(0, "y").dtype_format(*[F32] * 4)

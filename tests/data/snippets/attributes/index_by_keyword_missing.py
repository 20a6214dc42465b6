# fix: repairs
from mindspore import ops

F32 = ops.DataType.F32_Default


def same(x):
    return x


reg = ops.CustomRegOp().input(name="x").output(0, "y")  # error: MS201
info = reg.dtype_format(F32, F32).target("CPU").get_op_info()
ops.Custom(same, lambda s: s, lambda t: t, "pyfunc", reg_info=info)

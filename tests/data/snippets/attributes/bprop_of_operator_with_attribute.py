import mindspore as ms
from mindspore import Tensor, ops

F32 = ops.DataType.F32_Default
reg = ops.CustomRegOp().input(0, "x").attr("shift", "required", "int").output(0, "y")
info = reg.dtype_format(F32, F32).target("CPU").get_op_info()


def backward(x, shift, out, dout):
    return dout, ops.zeros_like(dout)


op = ops.Custom("./shift.so:Shift", lambda x, _: x, ms.float32, "aot", backward, info)
print(ms.grad(lambda x: op(x, 1))(Tensor([1.0, 2.0])))

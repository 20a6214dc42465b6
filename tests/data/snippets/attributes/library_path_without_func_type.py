# fix: repairs
import mindspore as ms
from mindspore import Tensor, ops

op = ops.Custom("./shift.so:Shift", lambda s: s, ms.float32)  # error: MS207
op.add_prim_attr("shift", 1)
print(op(Tensor([1.0, 2.0])))

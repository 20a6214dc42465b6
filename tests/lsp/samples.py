"""Faulty code for the server's tests."""

IMPORTS = "import mindspore as ms\nfrom mindspore import nn, ops\n"

# MS101, with a safe fix.
BAD_CELL = """\
class Double(nn.Cell):
    def construct(self, x):
        return x * 2

    def bprop(self, x, dout):
        return (dout * 2,)
"""
GOOD_CELL = BAD_CELL.replace("x, dout", "x, out, dout")
BAD = f"{IMPORTS}\n\n{BAD_CELL}"
GOOD = f"{IMPORTS}\n\n{GOOD_CELL}"

# Whether the `bprop` of CHILD is right depends on the `construct` of BASE.
BASE = IMPORTS + "class Base(nn.Cell):\n    def construct(self, {}):\n        return x\n"
CHILD = """\
from base import Base


class Child(Base):
    def bprop(self, x, out, dout):
        return (dout,)
"""

# The fault is in MODEL, and shows only where a script sets graph mode.
MODEL = IMPORTS + GOOD_CELL.replace("(dout * 2,)", "dout * 2")
TRAIN = """\
import mindspore as ms
from model import Double

ms.set_context(mode=ms.{})
ms.grad(Double())(ms.Tensor([1.0]))
"""

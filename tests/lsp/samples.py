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

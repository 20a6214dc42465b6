import mindspore as ms
from mindspore import Tensor, nn, ops

NOTES = """
import mindnlp
nn.Module = nn.Cell
"""
# setattr(nn, "Module", nn.Cell)
print(nn.Module)  # error: MS701

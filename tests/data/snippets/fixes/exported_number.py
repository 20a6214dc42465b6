# fix: repairs
import mindspore as ms
from mindspore import Tensor, nn

ms.set_context(mode=ms.GRAPH_MODE)


class Scale(nn.Cell):
    def construct(self, x, factor):
        return x * factor


x = Tensor([1.0])
ms.export(Scale(), x, 3.0, file_name="scale", file_format="MINDIR")  # warning: MS317
loaded = nn.GraphCell(ms.load("scale.mindir"))
assert loaded(x, 5.0).asnumpy()[0] == 5  # error: MS880

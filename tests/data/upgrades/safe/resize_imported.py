from mindspore.nn import ReLU, ResizeBilinear as Layer
from mindspore.ops import ResizeBilinear
from samples import maps


def old_imported_primitive():
    if maps().ndim == 4:
        resize = ResizeBilinear(size=(3, 8), align_corners=True)
    else:
        resize = ResizeBilinear(size=(2, 2))
    return resize(maps())


def old_imported_layer():
    return ReLU()(Layer()(maps(), (6, 6)))

import io

import mindspore as ms
import mindspore.dataset as ds
import numpy as np
from PIL import Image


def maps(*shape):
    return ms.Tensor(np.random.RandomState(0).rand(*shape or (1, 2, 5, 7)).astype(np.float32))


def array():
    return np.random.RandomState(0).randint(0, 256, (20, 24, 3)).astype(np.uint8)


def picture():
    return Image.fromarray(array())


def encoded():
    file = io.BytesIO()
    picture().save(file, "png")
    return np.frombuffer(file.getvalue(), np.uint8)


def rows(*values):
    return ds.GeneratorDataset([(value,) for value in values], ["image"], shuffle=False)


def first(data):
    return next(data.create_tuple_iterator(num_epochs=1, output_numpy=True))


def in_both_modes(make, *inputs):
    eager = make()(*inputs)
    ms.set_context(mode=ms.GRAPH_MODE)
    return eager, make()(*inputs)

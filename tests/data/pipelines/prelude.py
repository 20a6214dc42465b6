"""What the lines of cases.txt use."""

import io
import os
import pickle
import random
from collections import namedtuple

import mindspore as ms
import mindspore.dataset as ds
import numpy as np
from mindspore import Tensor, nn, ops
from mindspore.dataset import GeneratorDataset as G
from mindspore.dataset import audio, text
from mindspore.dataset import transforms as T
from mindspore.dataset import vision as V
from mindspore.mindrecord import FileWriter
from PIL import Image, ImageOps


def arrays(*shape, dtype="uint8"):
    columns = {"image": np.ones((5, *shape), dtype), "label": np.zeros(5, "int32")}
    return ds.NumpySlicesDataset(columns, shuffle=False)


def pictures():
    return arrays(12, 10, 3)


def files(**options):
    os.makedirs("photos/cat", exist_ok=True)
    Image.new("RGB", (40, 30)).save("photos/cat/a.jpg")
    Image.new("RGB", (90, 30)).save("photos/cat/b.jpg")
    return ds.ImageFolderDataset("photos", **options)


def photo():
    files()
    return Image.open("photos/cat/a.jpg").convert("RGB")


def lines():
    with open("lines.txt", "w") as file:
        file.write("a b\nc d e\n")
    return ds.TextFileDataset("lines.txt")


def written(name, schema, row, **options):
    writer = FileWriter(name, **options)
    writer.add_schema(schema)
    writer.write_raw_data([row])
    writer.commit()
    return name


def pairs():
    for number in range(4):
        yield np.ones(3, "float32"), number


def growing():
    for number in range(4):
        yield np.ones(number + 1), number


class Unsized:
    def __init__(self, make):
        self.make = make

    def __getitem__(self, index):
        if index > 3:
            raise IndexError
        return self.make(index)


class Indexed(Unsized):
    def __len__(self):
        return 4


class Iterated:
    def __iter__(self):
        return pairs()


class Unready(ds.Sampler):
    def __init__(self):
        pass

    def __iter__(self):
        return iter([0, 1])


class Plain:
    def __iter__(self):
        return iter([0, 1])

    def __len__(self):
        return 2


def stored(*shape):
    """An array of which msls knows nothing."""
    return pickle.loads(pickle.dumps(np.ones(shape, "uint8")))


def patch(image, size):
    top, left = (image.shape[0] - size) // 2, int(random.random())
    return image[top : top + size, left : left + size]


def middle(image, half):
    row, column = image.shape[0] // 2, image.shape[1] // 2
    return image[row - half : row + half, column - half : column + half, :3]


def cut_out(picture, size):
    left = top = (picture.width - size) // 2 - 1
    box = (left, top, left + size, top + size)
    return picture.crop(box)


def compressed(picture):
    buffer = io.BytesIO()
    picture.save(buffer, format="jpeg")
    buffer.seek(0)
    return Image.open(buffer)


def cloud(points):
    points = points[:, 0:6][np.random.choice(len(points), 16), :]
    _, _ = points.shape
    return points


def augmented(picture, operations):
    for operation in np.random.choice(operations, 2):
        picture = operation(picture)
    return picture


def mirrored(picture):
    return ImageOps.mirror(picture)


Pair = namedtuple("Pair", "image label")


def centred(image, mean):
    image = image.astype("float32")
    image -= mean
    return image

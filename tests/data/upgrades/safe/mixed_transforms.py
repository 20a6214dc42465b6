from mindspore.dataset.transforms.py_transforms import Compose
from mindspore.dataset.vision import c_transforms
from mindspore.dataset.vision.py_transforms import CenterCrop, Decode, Normalize as Norm, ToTensor
from samples import array, encoded, first, picture, rows


def old_opencv_after_pil():
    steps = [Decode(), CenterCrop(16), c_transforms.Resize(7), ToTensor()]
    return first(rows(encoded()).map(steps, "image"))


def old_imported_classes():
    steps = Compose([ToTensor(), Norm(mean=[0.5] * 3, std=[0.1] * 3)])
    return steps(array())[0], Compose([CenterCrop(4)])(picture())

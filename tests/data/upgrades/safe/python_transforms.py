import mindspore.dataset.transforms.py_transforms as T
import mindspore.dataset.vision.py_transforms as P
import numpy as np
from mindspore.dataset.vision import Inter
from PIL import Image
from samples import array, encoded, first, picture, rows

MEAN, STD = [0.4, 0.5, 0.6], [0.2, 0.3, 0.4]


def to_picture(values):
    return Image.fromarray(values)


def apply(transform, value):
    return transform(value)


def old_usual_pipeline():
    resize = P.Resize((3, 3), Inter.BICUBIC)
    steps = T.Compose([P.Decode(), P.CenterCrop(16), resize, P.ToTensor(), P.Normalize(MEAN, STD)])
    return first(rows(encoded()).map(steps, "image"))


def old_after_a_function():
    return first(rows(array()).map([to_picture, P.Resize(7), P.ToTensor()], "image"))


def old_list_in_parts():
    steps = [to_picture]
    steps += [P.Resize(9)]
    steps.append(lambda image: image)
    steps.append(P.Resize(5))
    return first(rows(array()).map(steps + [P.ToTensor(), P.NormalizePad(MEAN, STD)], "image"))


def old_compose_gives_a_tuple():
    steps = T.Compose([P.ToTensor(), P.Normalize([0.5], [0.25])])
    resized = T.Compose([P.Resize(6), P.ToTensor()])
    return apply(steps, array()), apply(steps, picture()), resized(picture())


def old_choosers():
    steps = [
        P.ToPIL(),
        T.RandomApply([P.Resize(9)], 1.0),
        T.RandomChoice([P.Resize(7), P.Resize(5)]),
        T.RandomOrder([P.Invert(), P.Resize(6)]),
        P.ToTensor(),
    ]
    return T.Compose(steps)(array())


def old_choosers_in_a_map():
    steps = [to_picture, T.RandomApply([P.Resize(9)], 1.0), T.RandomChoice([P.Resize(7)])]
    return first(rows(array()).map([*steps, P.ToTensor()], "image"))


def old_chooser_of_functions():
    blur = T.RandomApply([lambda image: image.rotate(30), P.Resize(6)], 1.0)
    steps = [P.ToPIL(), blur, P.Resize(4), P.ToTensor(), T.RandomApply([lambda x: x * 2], 1.0)]
    steps = T.Compose(steps)
    return first(rows(array()).map(steps, "image"))


def mapped(step):
    return first(rows(array()).map([to_picture, step, np.array], "image"))


def old_given_to_a_function():
    return mapped(P.Resize(7))


def old_each_on_a_picture():
    image = picture()
    return (
        P.AutoContrast(5.0)(image), P.CenterCrop(9)(image),
        P.Equalize()(image), P.FiveCrop(4)(image), P.TenCrop(4)(image), P.Grayscale(3)(image),
        P.Invert()(image), P.Pad((1, 2))(image),
        P.RandomColor()(image), P.RandomColorAdjust(0.4, 0.4, 0.4)(image),
        P.RandomCrop(8, 2)(image), P.RandomGrayscale(1.0)(image),
        P.RandomHorizontalFlip(1.0)(image), P.RandomVerticalFlip(1.0)(image),
        P.RandomLighting()(image), P.RandomPerspective(prob=1.0)(image),
        P.RandomResizedCrop(8)(image), P.RandomRotation(40)(image), P.RandomSharpness()(image),
        P.UniformAugment([P.Invert(), P.Equalize()], 1)(image),
        P.RandomAffine(30)(image),  # It is last, as it now draws more random numbers.
    )  # fmt: skip


def old_each_on_an_array():
    values = P.ToTensor()(array())
    size = values.size
    return (
        P.HWC2CHW()(array()), P.RgbToHsv()(values), P.HsvToRgb()(values),
        P.RandomErasing(1.0)(values), P.ToTensor(np.float16)(picture().convert("L")),
        P.LinearTransformation(np.ones((size, size)), np.zeros(size))(values),
    )  # fmt: skip


class Doubled(T.PyTensorOperation):
    def __call__(self, image):
        return image * 2


def old_subclass():
    return first(rows(array()).map([P.ToTensor(), Doubled()], "image"))

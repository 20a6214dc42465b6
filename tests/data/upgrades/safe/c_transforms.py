import mindspore as ms
import mindspore.dataset as ds
import mindspore.dataset.transforms.c_transforms
import numpy as np
from mindspore.dataset.vision import Inter, c_transforms as C
from mindspore.dataset.transforms import c_transforms as T
from samples import array, encoded, first, picture, rows


def old_usual_pipeline():
    steps = [C.Decode(True), C.Resize(12, Inter.BICUBIC), C.CenterCrop(8), C.Rescale(0.5, 1.0)]
    steps += [C.Normalize([1.0, 2.0, 3.0], [2.0, 3.0, 4.0]), C.HWC2CHW()]
    cast = mindspore.dataset.transforms.c_transforms.TypeCast(ms.float16)
    return first(rows(encoded()).map(steps, "image").map(cast, "image"))


def old_called_on_a_picture():
    return C.Resize(7)(picture()), T.Compose([C.Resize(7), C.HWC2CHW()])(picture())


def old_choosers():
    steps = [T.RandomApply([C.Resize(9)], 1.0), T.RandomChoice([C.Resize(7)])]
    return first(rows(array()).map(T.Compose(steps), "image"))


def old_each_on_an_array():
    image = np.array(array())
    return (
        C.AdjustGamma(2.0)(image), C.AutoContrast(5.0)(image), C.Crop((1, 2), 5)(image),
        C.Equalize()(image), C.GaussianBlur(3)(image), C.HorizontalFlip()(image),
        C.VerticalFlip()(image), C.Invert()(image), C.Pad((1, 2))(image), C.Rotate(30)(image),
        C.NormalizePad([1.0] * 3, [2.0] * 3)(image), C.RandomAffine((30, 30))(image),
        C.RandomColor((0.5, 0.5))(image), C.RandomColorAdjust((0.5, 0.5))(image),
        C.RandomCrop((20, 24))(image), C.RandomHorizontalFlip(1.0)(image),
        C.RandomVerticalFlip(1.0)(image), C.RandomPosterize((3, 3))(image),
        C.RandomRotation((40, 40))(image), C.RandomSharpness((2.0, 2.0))(image),
        C.RandomSolarize((90, 90))(image), C.RandomInvert(1.0)(image),
        C.RandomResizedCrop(8, (1.0, 1.0), (1.2, 1.2))(image), C.Decode(rgb=True)(encoded()),
        C.RandomSelectSubpolicy([[(C.Resize(5), 1.0)]])(image),
    )  # fmt: skip


def old_labels():
    labels = np.array([2, 0, 1], np.int32)
    return (
        T.OneHot(4)(labels), T.Fill(3)(labels), T.PadEnd([5], 0)(labels),
        T.Slice(slice(1, 3))(labels), T.Duplicate()(labels),
        T.Mask(T.Relational.EQ, 1)(labels), ds.transforms.c_transforms.TypeCast(ms.int64)(labels),
    )  # fmt: skip

import numpy as np
from mindspore.dataset.vision.py_transforms import Resize
from PIL import Image
from samples import array, first, rows

STEPS = {"small": Resize(7)}


def old_kept_in_a_dict():
    return first(rows(array()).map([Image.fromarray, STEPS["small"], np.array], "image"))

import json

import numpy as np
from mindspore import ops


def channels_last(reference, image):
    if len(reference.shape) == 3:
        return image.transpose(1, 2, 0)  # information: MS508
    return image


print(channels_last(np.array(json.loads("[[1]]")), ops.ones((4, 4))))

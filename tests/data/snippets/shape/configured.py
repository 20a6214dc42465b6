import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

import copy
from collections import OrderedDict, namedtuple
from dataclasses import dataclass
from functools import reduce
from operator import mul

Stage = namedtuple("Stage", "width stride")


@dataclass
class Config:
    stages: tuple = (Stage(4, 2), Stage(width=6, stride=1))


def build(config, options):
    widths = [3, *np.cumsum([stage.width for stage in config.stages]).tolist()]
    rates = [rate.item() for rate in np.linspace(0, 0.2, len(config.stages))]
    layers = OrderedDict()
    for n, (stage, rate) in enumerate(zip(config.stages, rates)):
        layers["conv%d" % n] = nn.Conv2d(widths[n], widths[n + 1], 3, stage.stride)
        layers["drop{}".format(n)] = nn.Dropout(p=rate) if rate > 0 else nn.Identity()
    layers["flatten"] = nn.Flatten()
    layers["head"] = nn.Dense(reduce(mul, options["map"]), 2)
    return nn.SequentialCell(layers)


net = copy.deepcopy(build(Config(), dict(map=(10, 8, 8))))
print(net(ops.ones((2, 3, 8, 8))))  # error: MS501 "takes 640 features but gets 160"

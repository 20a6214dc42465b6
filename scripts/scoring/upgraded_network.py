"""Run by MindSpore's Python in a project's folder: saves what one network gives, in both modes.

    PYTHON upgraded_network.py MODULE EXPRESSION SHAPES OUTPUT

Each weight is drawn from its name, so it is the same in every release.
"""

import importlib
import json
import sys
import zlib

import mindspore as ms
import numpy as np


def drawn(name, shape):
    values = np.random.RandomState(zlib.crc32(name.encode())).standard_normal(shape)
    if name.endswith(("gamma", "moving_variance")):
        return 0.5 + np.abs(values) / 4
    return values / np.sqrt(np.prod(shape[1:]) if len(shape) > 1 else 100)


module, expression, shapes, output = sys.argv[1:]
sys.path.insert(0, ".")
ms.set_context(device_target="CPU")
inputs = [
    ms.Tensor(np.random.RandomState(number).rand(*shape), ms.float32)
    for number, shape in enumerate(json.loads(shapes))
]
network = eval(expression, dict(vars(importlib.import_module(module)))).set_train(False)
for name, weight in network.parameters_and_names():
    weight.set_data(ms.Tensor(drawn(name, weight.shape), weight.dtype))
results = {}
for mode in ("PYNATIVE_MODE", "GRAPH_MODE"):
    ms.set_context(mode=getattr(ms, mode))
    result = network(*inputs)
    for number, each in enumerate(result if isinstance(result, (tuple, list)) else [result]):
        results[f"{mode} {number}"] = each.asnumpy().tolist()
with open(output, "w") as file:
    json.dump(results, file)

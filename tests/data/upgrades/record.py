"""Run by MindSpore's Python: writes what each function `old_*` of the scripts below here gives."""

import importlib.util
import json
import random
import sys
from pathlib import Path

import mindspore as ms
import numpy as np


def plain(value):
    if isinstance(value, (tuple, list)):
        return [plain(item) for item in value]
    array = value.asnumpy() if isinstance(value, ms.Tensor) else np.asarray(value)
    return {"dtype": str(array.dtype), "shape": array.shape, "values": array.ravel().tolist()}


def outcome(function):
    ms.set_context(mode=ms.PYNATIVE_MODE)
    for seed in (random.seed, np.random.seed, ms.set_seed):
        seed(1)
    try:
        return plain(function())
    except Exception as error:
        return repr(error)[:300]


def outcomes(script, name):
    spec = importlib.util.spec_from_file_location(name, script)
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except Exception as error:
        return repr(error)[:300]
    return {key: outcome(getattr(module, key)) for key in dir(module) if key.startswith("old_")}


here = Path(__file__).parent
sys.path.insert(0, str(here))
found = {
    script.relative_to(here).as_posix(): outcomes(script, f"script_{number}")
    for number, script in enumerate(sorted(here.glob("*/*/*.py")))
}
(here / "outcomes.json").write_text(json.dumps(found))

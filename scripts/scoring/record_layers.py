"""Records the real output shape of every built-in layer of a network, for score_layers.py.

    PYTHON_WITH_MINDSPORE scripts/scoring/record_layers.py FOLDER OUT.json TARGET...

A TARGET is `package/module.py::factory@1,3,224,224`, relative to FOLDER; the factory may be a call
with literal arguments. The network runs once, in evaluation mode, on float32 zeros. A layer is a
`mindspore.nn` Cell without children, named as `cells_and_names()` names it. Layers that ran more
than once, or that returned anything but one tensor, are left out.
"""

from __future__ import annotations

import argparse
import importlib
import json
import sys
from collections import defaultdict
from pathlib import Path

import mindspore as ms
import numpy as np


def layer_shapes(target: str) -> dict[str, list[int]]:
    location, dims = target.split("@")
    file, factory = location.split("::")
    module = importlib.import_module(file.removesuffix(".py").replace("/", "."))
    net = eval(factory if "(" in factory else f"{factory}()", vars(module)).set_train(False)
    outputs: dict[str, list[object]] = defaultdict(list)
    for name, cell in net.cells_and_names():
        if type(cell).__module__.startswith("mindspore.nn") and not cell.cells():
            cell.register_forward_hook(lambda _c, _in, out, name=name: outputs[name].append(out))
    net(ms.Tensor(np.zeros([int(dim) for dim in dims.split(",")], np.float32)))
    return {
        name: list(seen[0].shape)
        for name, seen in outputs.items()
        if len(seen) == 1 and isinstance(seen[0], ms.Tensor)
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("out", type=Path)
    parser.add_argument("targets", nargs="+", metavar="TARGET")
    options = parser.parse_args()
    sys.path.insert(0, options.folder)
    ms.set_context(mode=ms.PYNATIVE_MODE)
    shapes = json.loads(options.out.read_bytes()) if options.out.exists() else {}
    for target in options.targets:
        try:
            shapes[target] = layer_shapes(target)
            print(target, len(shapes[target]), "layers", flush=True)
        except Exception as error:
            print(target, "did not run:", " ".join(str(error).split())[:120], flush=True)
        rows = (f"{json.dumps(name)}: {json.dumps(layers)}" for name, layers in shapes.items())
        options.out.write_text("{\n" + ",\n".join(rows) + "\n}\n", "utf-8")


if __name__ == "__main__":
    main()

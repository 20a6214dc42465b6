"""What takes the place of a run on real MindSpore, against such a run."""

from __future__ import annotations

import statistics
import sys
import time
from collections.abc import Iterator

from bench import MSLS, Bench, Case, row
from corpus import MINDCV

_SHAPES = ("--shapes", "mindcv/models/resnet.py::resnet50", "--input", "1,3,224,224", "--no-cache")
_REAL_RUN = """
import mindspore, numpy
from mindcv.models.resnet import resnet50
output = resnet50()(mindspore.Tensor(numpy.zeros((1, 3, 224, 224), "float32")))
assert output.asnumpy().shape == (1, 1000)
"""
_CELL = """\
import mindspore as ms
from mindspore import nn, ops


class Net(nn.Cell):
    def __init__(self):
        super().__init__()
        self.conv = nn.Conv2d(1, 4, 3)
        self.head = nn.Dense(4 * 8 * 8, 10)

    def construct(self, x):
        maps = ops.relu(self.conv(x)) * {edit}
        return self.head(maps.reshape(x.shape[0], -1))


Net()(ops.ones((2, 1, 8, 8), ms.float32))
"""


def shapes(bench: Bench) -> Iterator[str]:
    cases = {"ours": Case([*MSLS, *_SHAPES]), "real": Case([bench.python, "-c", _REAL_RUN])}
    ours, real = bench.best(cases, bench.copy(MINDCV)).values()
    yield row("`--shapes` on resnet50", ours.elapsed, "importing and running it", real.elapsed, "s")


def repeated_check(bench: Bench) -> Iterator[str]:
    """From the editor, on the CPU, after an unsaved edit each time."""
    folder, checks, imports = bench.scratch / "project", [], []
    folder.mkdir()
    (folder / "net.py").touch()
    settings = {"python": str(bench.python), "deviceTarget": "CPU", "mindsporeVersion": None}
    with bench.editor(folder, **settings) as editor:
        request = {"uri": editor.open("net.py", ""), "name": "Net"}
        for edit in range(2 * bench.repeats + 2):
            editor.change("net.py", _CELL.format(edit=edit + 2))
            editor.diagnostics("net.py")
            started = time.perf_counter()
            result = editor.execute("msls.server.verify", request)
            checks.append(time.perf_counter() - started)
            if not result or result["status"] != "passed":
                sys.exit(f"the check did not pass: {editor.messages('window/showMessage')}")
            imports.append(bench.cost([bench.python, "-c", "import mindspore"], folder).elapsed)
    ours, theirs = statistics.median(checks[1:]), statistics.median(imports[1:])
    yield row("A repeated execution check", ours, "importing MindSpore", theirs, "s")

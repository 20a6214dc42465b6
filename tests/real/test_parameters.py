"""The Parameters that msls lists for a Cell against those that real MindSpore has."""

import json

import pytest

from msls.engine.analysis import Analysis
from msls.engine.run import RecordingReader, conditions_of
from msls.interpreter.state.parameters import parameters_of
from msls.project.settings import parse_settings
from msls.project.workspace import Workspace

PRELUDE = """\
import copy
from collections import OrderedDict
import mindspore as ms
from mindspore import Parameter, nn, ops

class Block(nn.Cell):
    def __init__(self, width, down=None):
        super().__init__()
        self.late = None
        self.conv = nn.Conv2d(width, width, 3)
        self.norm = nn.BatchNorm2d(width)
        self.down = down
        self.late = nn.PReLU(width)
        self.scale = Parameter(ops.ones(width), name="given", requires_grad=False)
        self.shift = Parameter(ops.ones(width))

class Net(nn.Cell):
    def __init__(self):
        super().__init__()
        self.body = nn.SequentialCell([Block(2, nn.Dense(2, 3)), *[Block(4) for _ in range(3)]])
        self.head = nn.Dense(4, 5)

class Odd(nn.Cell):
    def __init__(self):
        super().__init__()
        self.taps = ms.ParameterTuple([Parameter(ops.ones(2), name=f"tap{i}") for i in range(2)])
        self.first = nn.Dense(1, 2)
        self.again = self.first
        self.empty = nn.CellList()
        self.filled = nn.CellList([nn.Dense(1, 3)])
        for width in (4, 5):
            self.empty.append(nn.Dense(1, width))
            self.filled.append(nn.Dense(2, width))

class Holder(nn.Cell):
    def __init__(self, net, auto_prefix=True):
        super().__init__(auto_prefix=auto_prefix)
        self.net = net

def new_head(net):
    net.head = nn.Dense(4, 7)
    return net

def late_child(net):
    net.body[2].conv = nn.Conv2d(4, 4, 1)
    return net
"""
CASES = """\
Net()
Net().body[2]
Net().body[3].norm
Block(3)
Odd()
Holder(Odd())
Holder(Net()).net
Holder(Net(), auto_prefix=False)
new_head(Net())
late_child(Net())
nn.WithLossCell(Net(), nn.MSELoss())
nn.SequentialCell(OrderedDict([("a", nn.Dense(1, 2, has_bias=False)), ("b", nn.ReLU())]))
nn.SequentialCell(nn.Embedding(5, 3), nn.LayerNorm((3,)), nn.GroupNorm(1, 3, affine=False))
nn.Conv1d(4, 6, 3, has_bias=True)
nn.Conv1dTranspose(4, 6, 3)
nn.Conv2dTranspose(4, 6, 3, group=2)
nn.Conv3d(4, 6, (1, 2, 3))
nn.BatchNorm1d(3, affine=False)
nn.BatchNorm3d(3)
nn.PReLU(3)
nn.LSTM(3, 5, 2, bidirectional=True)
nn.GRU(3, 5, has_bias=False)
nn.LSTMCell(3, 5)
nn.MultiheadAttention(8, 2)
""".splitlines()
# On 2.0 a deep copy makes every Parameter trainable, which msls does not follow.
LATER_CASES = """\
copy.deepcopy(Net())
ms.mint.nn.BatchNorm2d(3)
ms.mint.nn.BatchNorm2d(3, affine=False, track_running_stats=False)
ms.mint.nn.LayerNorm(3)
ms.mint.nn.Conv1d(3, 4, 2)
ms.mint.nn.Linear(3, 4, bias=False)
nn.BatchNorm2d(3, dtype=ms.float16)
""".splitlines()
RECORDER = """\
import json
def described(path, p):
    return [path, p.name, p.shape, str(p.dtype).lower(), p.requires_grad]
with open("results.json", "w") as file:
    json.dump([[described(*each) for each in c.parameters_and_names()] for c in cells], file)
"""


def listed(text, release, folder):
    path = folder / "cells.py"
    path.write_text(text)
    settings = parse_settings({"mindspore-version": release}, folder)
    project = Workspace(settings, [folder]).project_of(path)
    reader = RecordingReader(project.files, project.resolver, project.overview)
    analysis = Analysis(project.files.source(path), reader, conditions_of(project))
    analysis.run()
    return [parameters_of(cell) for cell in analysis.machine.main.slots["cells"].items]


@pytest.mark.parametrize("release", ["2.0", "2.10"])
def test_parameters_agree_with_mindspore(release, real_mindspore, tmp_path):
    cases = CASES + LATER_CASES * (release != "2.0")
    text = f"{PRELUDE}cells = ({', '.join(cases)})\n"
    script = tmp_path / "record.py"
    script.write_text(text + RECORDER)
    assert real_mindspore.run(script, release, "pynative") == "ok"
    real = json.loads((tmp_path / "results.json").read_text())
    for case, found, expected in zip(cases, listed(text, release, tmp_path), real):
        rows = [[p.path, p.name, list(p.shape), p.dtype, p.requires_grad] for p in found.items]
        assert (case, found.is_complete, rows) == (case, True, expected)


def test_what_is_not_seen_makes_the_list_incomplete(tmp_path):
    text = f"""{PRELUDE}
import elsewhere
class Optional(nn.Cell):
    def __init__(self):
        super().__init__()
        if elsewhere.wanted:
            self.head = nn.Dense(1, 2)
cells = (
    Optional(),
    Holder(elsewhere.backbone()),
    nn.SequentialCell(elsewhere.layers()),
    nn.Dense(1, 2, has_bias=elsewhere.wanted),
    nn.TransformerEncoderLayer(8, 2),
)
"""
    assert [found.is_complete for found in listed(text, "2.10", tmp_path)] == [False] * 5

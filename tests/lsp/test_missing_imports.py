"""A pasted snippet is offered the imports that it takes for granted."""

import pytest

from lsp.client import codes
from lsp.samples import BAD_CELL

CUSTOM = """\
class Net(nn.Cell):
    def __init__(self):
        super().__init__()
        self.op = ops.Custom(f, lambda x: x, mstype.float32, func_type="pyfunc")

print(Net()(Tensor(np.ones(3), ms.float32)))
"""


def offer(editor, name):
    commands = (lens["command"] for lens in editor.lenses(name))
    return next((each for each in commands if each["command"].endswith("addImports")), None)


def accept(editor, name):
    command = offer(editor, name)
    assert editor.execute(command["command"], *command["arguments"]) == {"applied": True}
    assert offer(editor, name) is None


def test_a_quick_fix_adds_them_and_the_finding_shows(editor):
    uri = editor.open("untitled:Untitled-1", BAD_CELL)
    assert editor.diagnostics(uri) == []
    assert "`nn` is not imported" in editor.hover(uri, "nn.Cell")
    (action,) = editor.actions(uri)
    editor.apply(action["edit"])
    assert codes(editor.diagnostics(uri, until=bool)) == ["MS101"]


@pytest.mark.parametrize(
    ("above", "lines", "below"),
    [
        (
            "",
            "import numpy as np\nimport mindspore as ms\nfrom mindspore import Tensor, nn, ops\n"
            "from mindspore import dtype as mstype\n\n\n",
            CUSTOM,
        ),
        ('#!/bin/python\n"""Net."""\n', "from mindspore import nn\n\n\n", "# Mine\n" + BAD_CELL),
        ("", "from mindspore.nn import Cell\n\n\n", "class Net(Cell):  # from torch\n    pass\n"),
        ("import mindspore as ms  # first\n", "from mindspore import nn\n", "\n" + BAD_CELL),
        ("from mindspore import nn\r\n", "import mindspore\r\n", "mindspore.set_seed(1)\r\n"),
        ("", "from mindspore import Parameter, jit, ops\n\n\n", "@jit\ndef f(x):\n"
         "    return Parameter(ops.relu(x)), size(x), Mine()\n"),
        ("", "from mindspore import nn\nfrom mindspore.dataset import vision as C\n\n",
         "a = nn.Dense(1, 1), C.Decode()\n"),
    ],
)  # fmt: skip
def test_a_lens_adds_them_where_they_belong(editor, above, lines, below):
    editor.open("net.py", above + below)
    accept(editor, "net.py")
    assert editor.text("net.py") == above + lines + below


def test_in_a_notebook_a_cell_magic_stays_first(editor):
    editor.configure(language="zh-CN")
    first, second = editor.open_notebook("book.ipynb", ["!pip list", "%%time\nnn.Dense(1, 1)"])
    editor.diagnostics(second)
    assert offer(editor, first) is None
    assert "添加缺少的导入" in offer(editor, second)["title"]
    accept(editor, second)
    assert editor.text(second) == "%%time\nfrom mindspore import nn\n\nnn.Dense(1, 1)"


@pytest.mark.parametrize(
    "text",
    [
        "class Net(nn.Module):\n    def forward(self, x):\n        return ops.relu(x)\n",
        "layers = nn.Conv2d(3, 3, 3), nn.LSTMCell(3, 3)\n",
        "from mine import *\n" + BAD_CELL,
        "from mine import (\n    nn,\n)\n" + BAD_CELL,
        "def f(ops, ms):\n    return ops.add(ms.Tensor)\n",
        "def load():\n    global nn\n    nn = get()\n" + BAD_CELL,
        '"""Use nn.Dense(1, 1)."""\n# ops.add(1, 1)\n',
        "ops.restart_the_cluster()\n",
    ],
)
def test_other_code_gets_no_offer(editor, text):
    editor.open("other.py", text)
    assert offer(editor, "other.py") is None

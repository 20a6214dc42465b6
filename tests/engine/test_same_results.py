"""A file's findings are the same cached or not, alone or with its project, under random edits."""

import os
import random

import pytest

from msls.engine.checker import Checker
from msls.project import files
from msls.project.workspace import Workspace
from support import check_here, write_files

HEAD = "import mindspore as ms\nfrom mindspore import nn, ops\n"
GRAPH = "ms.set_context(mode=ms.GRAPH_MODE)\n"
GUARD = "if __name__ == '__main__':\n    "


def base(inputs):
    return f"{HEAD}class Base(nn.Cell):\n    def construct(self, {inputs}):\n        return a\n"


def layer(imports, gradients):
    return (
        f"{HEAD}{imports}\nclass Layer(Base):\n"
        f"    def bprop(self, a, out, dout):\n        return {gradients}\n"
    )


def norm(default):
    return f"{HEAD}def norm(size={default}):\n    return nn.LayerNorm(size)\n"


USE = "ms.grad(Layer())(ops.ones((2,)))\n"
# What each file may hold. Between them: imports that fail, shadow, cycle and set the mode.
VERSIONS = {
    "base.py": [base("a"), base("a, b"), base("a, b") + "x = (\n", "Base = object\n", b"\xff"],
    "base/__init__.py": [base("a, b, c"), "from lib.base import *\n"],
    "src/base.py": [base("a, b")],
    "lib/__init__.py": ["", "from .layer import Layer\n", "from .layer import *\nimport config\n"],
    "lib/base.py": [base("a"), base("a, b"), "from .layer import Layer as Base\n"],
    "lib/layer.py": [
        layer("from base import Base", "dout"),
        layer("from base import Base", "(dout,)"),
        layer("from .base import Base", "dout"),
        layer("from . import base\nBase = base.Base", "[dout]"),
        layer("from lib.base import *", "dout  # noqa: MS103"),
    ],
    "lib/blocks.py": [norm("4"), norm("(4,)")],
    "config.py": [HEAD + GRAPH, HEAD + GRAPH.replace("GRAPH", "PYNATIVE"), "SIZE = 4\n", ""],
    "train.py": [
        f"{HEAD}import config\nfrom lib.layer import Layer\n{USE}",
        f"{HEAD}{GRAPH}from lib import Layer\n{GUARD}{USE}",
        f"{HEAD}import lib.layer\nLayer = lib.layer.Layer\n{USE}",
        "from lib.blocks import norm\nimport config\nnorm(config.SIZE)\n",
        "from lib import blocks\nblocks.norm((4,))\n",
    ],
    "tools/evaluate.py": ["import train\n", "from lib.blocks import *\nnorm(8)\n", "print(1)\n"],
    "msls.toml": ["", 'mode = "graph"', 'mindspore-version = "2.0"', 'ignore = ["MS101"]'],
}
SHADOWING = ("base.py", "base/__init__.py")


def edit(generator, folder):
    name = generator.choices(list(VERSIONS), [len(each) for each in VERSIONS.values()])[0]
    if name != "msls.toml" and generator.random() < (0.6 if name in SHADOWING else 0.1):
        (folder / name).unlink(missing_ok=True)
        return f"delete {name}"
    content = generator.choice(VERSIONS[name])
    if isinstance(content, str):
        content = ("# moved\n" * generator.randrange(2) + content).encode()
    write_files(folder, {name: content})
    # Two edits may fall in one tick of the file system's clock.
    os.utime(folder / name, (0, generator.randrange(10**9)))
    return f"write {name}: {content!r}"


@pytest.fixture
def generator(request, tmp_path, monkeypatch):
    """Starts a project. Timestamps are trusted at once, so that their use is tested too."""
    monkeypatch.setattr(files, "RESOLUTION_NS", 0)
    generator = random.Random(request.param)
    write_files(tmp_path, {name: VERSIONS[name][0] for name in VERSIONS if "base/" not in name})
    return generator


@pytest.mark.parametrize("generator", range(4), indirect=True)
def test_on_the_command_line(generator, tmp_path):
    history, outcomes = [], set()
    for _ in range(60):
        history.append(edit(generator, tmp_path))
        expected = check_here(cwd=tmp_path, release=None)
        outcomes.add(str(expected))
        name = generator.choice(sorted(tmp_path.rglob("*.py"))).relative_to(tmp_path).as_posix()
        alone = check_here(name, cwd=tmp_path, release=None, cached=generator.random() < 0.5)
        assert alone == [finding for finding in expected if finding["path"] == name], history
        assert check_here(cwd=tmp_path, release=None, cached=True) == expected, history
    assert len(outcomes) > 5, "the edits must change the findings"


@pytest.mark.parametrize("generator", range(4, 6), indirect=True)
def test_in_a_process_that_lives_on(generator, tmp_path):
    def results(checker):
        return checker.check(checker.workspace.discover([tmp_path]))

    lasting, history = Checker(Workspace({}, [tmp_path]), jobs=1), []
    for _ in range(60):
        history.append(edit(generator, tmp_path))
        lasting.workspace.refresh()
        fresh = Checker(Workspace({"no_cache": True}, [tmp_path]), jobs=1)
        assert results(lasting) == results(fresh), history

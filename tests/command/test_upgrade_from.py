"""`--upgrade-from`, and the rewrites of old code. tests/real/test_upgrades.py proves them."""

import json

import pytest

from msls.knowledge.api.tables import shipped
from msls.knowledge.renames import public_name
from support import check_here, places, run_here, write_files

IMPORTS = "import mindspore as ms\nfrom mindspore import Tensor, nn, ops\n"
X = "x = ops.ones((1, 1, 2, 2), ms.float32)\n"
STEP = ("--upgrade-from", "2.0")
OLD_AND_NEW_FAULTS = f"""{IMPORTS}{X}
print(x.max(1))
print(ops.ResizeBilinear((4, 4))(x))
print(ops.softmaxx)
print(ops.TensorAdd()(x, x))
"""


def fixed(folder, text, *options):
    write_files(folder, {"net.py": text})
    left = check_here("--fix", *options, cwd=folder)
    return (folder / "net.py").read_bytes().decode(), left


def test_only_what_the_step_breaks_or_changes_is_reported(tmp_path):
    write_files(tmp_path, {"net.py": OLD_AND_NEW_FAULTS})
    assert places(check_here(*STEP, cwd=tmp_path)) == ["net.py:5 MS731", "net.py:6 MS701"]
    assert {"MS731"}.isdisjoint(each["code"] for each in check_here(cwd=tmp_path))


def test_what_changed_before_the_old_release_is_not_reported(tmp_path):
    write_files(tmp_path, {"net.py": OLD_AND_NEW_FAULTS + "nn.Dense(2, 2)\n"})
    assert check_here("--upgrade-from", "2.7", cwd=tmp_path) == []


def test_a_step_from_a_release_that_was_not_run_goes_by_its_documentation(tmp_path):
    write_files(tmp_path, {"net.py": f"{IMPORTS}{X}nn.Dense(2, 2)\nops.IsClose()\nx.max(1)\n"})
    found = check_here("--upgrade-from", "2.2", cwd=tmp_path)
    assert [(each["code"], each["severity"]) for each in found] == [
        ("MS732", "warning"),
        ("MS731", "information"),
    ]


def test_only_a_proved_old_default_is_a_safe_fix(tmp_path):
    text, left = fixed(tmp_path, f"{IMPORTS}ops.IsClose()\nops.Custom(eval('f'))\n", *STEP)
    assert "IsClose(equal_nan=True)" in text and "hybrid" not in text
    assert [[fix["safe"] for fix in each["fixes"]] for each in left] == [[False]]


def test_the_cache_keeps_the_two_kinds_of_check_apart(tmp_path):
    write_files(tmp_path, {"net.py": OLD_AND_NEW_FAULTS})
    runs = [check_here(*options, cwd=tmp_path, cached=True) for options in ((), STEP, (), STEP)]
    assert runs[:2] == runs[2:]
    assert runs[0] != runs[1]


def test_with_no_release_known_the_step_is_to_the_newest(tmp_path):
    write_files(tmp_path, {"net.py": OLD_AND_NEW_FAULTS})
    found = check_here(*STEP, cwd=tmp_path, release=None)
    assert [each["severity"] for each in found] == ["warning", "error"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("--check", "--upgrade-from", "old"), "must be a release"),
        (STEP, "needs --check"),
        (("--check", "--upgrade-from", "2.10", "--mindspore-version", "2.7"), "a later release"),
        (("--check", *STEP), "give --mindspore-version"),
    ],
)
def test_a_step_that_is_none_is_refused(arguments, words, tmp_path):
    write_files(tmp_path, {"net.py": IMPORTS, "requirements.txt": "mindspore==2.0.0\n"})
    done = run_here(*arguments, cwd=tmp_path)
    assert done.returncode == 2
    assert words in done.stderr


@pytest.mark.parametrize(
    "code",
    [
        "values, indices = x.max(1)",
        "x.max(axis=1), x.max(), x.asnumpy().max(1), x.asnumpy().repeat(2, 1)",
        "x / 2, x.astype(ms.int32) / 2.0, x.astype(ms.int32) // 2",
        "ops.IsClose(equal_nan=False), nn.Conv2d(1, 1, 1, weight_init='ones')",
        "def make(**options):\n    return nn.Dense(2, 2, **options)",
        "class A(nn.Cell):\n    def construct(self, x):\n        return ms.numpy.repeat(x, 2)",
        "if ms.__version__ < '2.1':\n    x.max(1)",
    ],
)
def test_what_means_the_same_is_not_reported(code, tmp_path):
    write_files(tmp_path, {"net.py": f"{IMPORTS}{X}{code}\n"})
    assert check_here(*STEP, cwd=tmp_path) == []


def test_a_plain_check_has_the_same_safe_rewrite_and_keeps_the_line_ends(tmp_path):
    old = f"""{IMPORTS}
class Up(nn.Cell):
    def __init__(self, size):
        super().__init__()
        self.up = ops.ResizeBilinear(size, True)  # doubles

    def construct(self, x):
        return self.up(x)
"""
    new = old.replace("self.up(x)", "self.up(x, self.up_size)").replace(
        "self.up = ops.ResizeBilinear(size, ",
        "self.up_size = size\n        self.up = ops.ResizeBilinearV2(",
    )
    assert fixed(tmp_path, old.replace("\n", "\r\n").encode()) == (new.replace("\n", "\r\n"), [])


def test_a_notebook_is_rewritten_across_its_cells(tmp_path):
    sources = (f"{IMPORTS}{X}", "steps = [ops.ResizeBilinear((4, 4))]", "steps[0](x)")
    cells = [{"cell_type": "code", "metadata": {}, "outputs": [], "source": s} for s in sources]
    write_files(tmp_path, {"a.ipynb": json.dumps({"cells": cells, "metadata": {}, "nbformat": 4})})
    assert check_here(*STEP, "--fix", cwd=tmp_path) == []
    assert "steps = [ResizeBilinearTo((4, 4))]" in (tmp_path / "a.ipynb").read_text("utf-8")


@pytest.mark.parametrize(
    "use",
    [
        "make = P.Normalize",
        "make = getattr(P, input())",
        "class Mine(P.Normalize): pass",
        "step = P.Cutout(4)",
    ],
)
def test_no_rewrite_is_offered_that_would_lose_the_meaning(use, tmp_path):
    old = f"import mindspore.dataset.vision.py_transforms as P\n{use}\n"
    text, (finding,) = fixed(tmp_path, old, "--unsafe-fixes")
    assert (text, finding["fixes"]) == (old, [])
    assert [note["line"] for note in finding["related"]] == [2]


def test_what_was_gone_before_the_oldest_release_has_an_unsafe_fix(tmp_path):
    old = "from mindspore._checkparam import Rel, Validator as check\nprint(check, Rel)\n"
    assert fixed(tmp_path, old)[0] == old
    text, left = fixed(tmp_path, old, "--unsafe-fixes")
    assert left == []
    assert "from mindspore import _checkparam as check\n" in text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "from mindspore.common.api import ms_function",
            "`mindspore.common.api` has no `ms_function` in MindSpore 2.10 (it works in 2.0",
        ),
        ("from mindspore.graph.api import nothing", "`mindspore.graph.api` has no `nothing`"),
        ("import mindspore as ms; ms.common.api()", "`common.api` is a module"),
    ],
)
def test_a_module_that_has_moved_is_called_as_the_user_knows_it(tmp_path, text, message):
    write_files(tmp_path, {"net.py": text})
    (finding,) = check_here(cwd=tmp_path)
    assert finding["message"].startswith(message)


def test_every_module_that_has_moved_keeps_its_public_name():
    *_, table = shipped().values()
    links = {
        key + name: target
        for key in filter(lambda key: key.endswith(".") and "._" not in key, table.lines)
        for name, target in table.entry(key).get("links", {}).items()
        if table.is_module(key + name) and not name.startswith("_")
    }
    assert links and list(map(public_name, links.values())) == list(links)

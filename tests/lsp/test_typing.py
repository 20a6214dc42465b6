"""What a half-typed statement causes waits. `|` marks the caret."""

import pytest

from lsp.client import codes
from lsp.samples import BAD_CELL, IMPORTS, MODEL, TRAIN
from lsp.test_diagnostics import LONG
from support import write_files

CNN = """\
import mindspore as ms
from mindspore import nn, ops

class Net(nn.Cell):
    def __init__(self):
        super().__init__()
        self.conv = nn.Conv2d(1, 6, 5, pad_mode="valid")
        self.fc = nn.Dense(96,
                           10)

    @ms.jit
    def construct(self, x):
        return self.fc(self.conv(x).reshape(-1, 96))

net = Net()
try:
    net(ops.ones((2, 1, 8, 8)))
except OSError:
    pass
"""
DENSE = f"""{IMPORTS}
class Net(nn.Cell):
    def __init__(self):
        super().__init__()
        self.fc = nn.Dense(4, 2)

    def construct(self, x):
        return self.fc(x)

net = Net()
"""
CLOSERS = {"(": ")", "[": "]", '"': '"'}


@pytest.fixture
def editor(editor):
    editor.configure(typingPause=3600)
    return editor


def keystrokes(text, typed, closes=True):
    """Each version. Brackets and quotes close by themselves, and Enter indents."""
    head, _, tail = text.partition("|")
    pending = ""
    for number, key in enumerate(typed):
        head += key
        if pending[:1] == key:
            pending = pending[1:]
        elif closes:
            pending = CLOSERS.get(key, "") + pending
        is_indenting = typed[number + 1 : number + 2] == " " and not head.split("\n")[-1].strip()
        if not is_indenting:
            yield head + pending + tail


def seen_while_typing(editor, name, text, typed, closes=True):
    """Every list of codes that is published."""
    editor.change(name, text.replace("|", ""))
    editor.diagnostics(name)
    editor.received.clear()
    for version in keystrokes(text, typed, closes):
        editor.change(name, version)
        editor.diagnostics(name)
    published = editor.messages("textDocument/publishDiagnostics")
    return {tuple(codes(each["diagnostics"])) for each in published}


def waiting(editor, name):
    """All that is found, by the offers to ignore it."""
    titles = (action["title"].split() for action in editor.actions(name))
    return [words[1] for words in titles if words[0] == "Ignore"]


@pytest.mark.parametrize("closes", [True, False])
def test_a_network_is_typed_without_a_false_error(editor, closes):
    imports, rest = CNN.split("\n\n", 1)
    editor.open("net.py", imports)
    assert seen_while_typing(editor, "net.py", f"{imports}|", f"\n\n{rest}", closes) == {()}
    assert waiting(editor, "net.py") == []


def start_fault(editor):
    editor.open("net.py", DENSE)
    assert seen_while_typing(editor, "net.py", f"{DENSE}|", "net(ops.ones((2, 3)))\n") == {()}
    assert waiting(editor, "net.py") == ["MS501"]


@pytest.mark.parametrize("how", ["next line", "line above", "other file", "save", "pause", "paste"])
def test_what_ends_the_wait(editor, how):
    editor.open("other.py", "")
    start_fault(editor)
    text = editor.text("net.py")
    if how == "next line":
        editor.change("net.py", f"{text}nn.Con")
    elif how == "line above":
        editor.change("net.py", text.replace("net = Net()", "net = Net() "))
    elif how == "other file":
        editor.change("other.py", "x")
    elif how == "save":
        editor.save("net.py")
    elif how == "pause":
        editor.configure(typingPause=0.2)
        editor.settle()
        editor.change("net.py", f"{text}\n")
    else:
        editor.change("net.py", f"{text}first = ops.ones((2, 3))\nsecond = first + first\n")
    assert codes(editor.diagnostics("net.py", until=bool)) == ["MS501"]


def test_saving_by_a_timer_does_not_end_the_wait(editor):
    start_fault(editor)
    editor.save("net.py", by_timer=True)
    editor.change("net.py", editor.text("net.py") + "\n")
    assert editor.diagnostics("net.py") == []
    assert not any(m["diagnostics"] for m in editor.messages("textDocument/publishDiagnostics"))


@pytest.mark.parametrize("at_once", [1, 5])
def test_a_finished_statement_shows_though_the_typing_never_paused(editor, at_once):
    editor.open("net.py", DENSE)
    editor.diagnostics("net.py")
    versions = list(keystrokes(f"{DENSE}|", "net(ops.ones((2, 3)))\nnn.Con", closes=False))
    for version in [*versions[::at_once], versions[-1]]:
        editor.change("net.py", version)
    assert codes(editor.diagnostics("net.py", until=bool)) == ["MS501"]
    assert waiting(editor, "net.py") == ["MS501", "MS701"]


def test_other_findings_stay_and_a_mended_one_goes_at_once(editor):
    faulty = f"{DENSE}net(ops.ones((2, 3)))\n{BAD_CELL}"
    editor.open("net.py", faulty)
    both = {("MS501", "MS101")}
    above = faulty.replace("        return self.fc", "        |\n        return self.fc")
    assert seen_while_typing(editor, "net.py", above, "if x is None", closes=False) == both
    editor.open("layer.py", faulty.replace("4, 2", "4, 2, weight_init='ones'"))
    editor.close("net.py")
    editor.diagnostics("layer.py")
    text = editor.text("layer.py")
    for typed in ("4, 2, weight_init=", "4, 2, weight_init=on", "4, 2", ", 2"):
        editor.change("layer.py", text.replace("4, 2, weight_init='ones'", typed))
        assert codes(editor.diagnostics("layer.py")) == ["MS501", "MS101"], typed
    editor.change("layer.py", text.replace("4, 2, weight_init='ones'", "3, 2"))
    assert codes(editor.diagnostics("layer.py")) == ["MS101"]


def test_in_a_long_file_too(editor):
    editor.open("long.py", LONG)
    text = LONG.replace("    return 4", "    |\n    return 4")
    assert seen_while_typing(editor, "long.py", text, "ops.nothing") == {("MS209",)}
    editor.received.clear()
    editor.change("long.py", editor.text("long.py").replace("LayerNorm(4)", "LayerNorm((4,))"))
    editor.diagnostics("long.py", until=lambda found: codes(found) == ["MS701"])
    published = editor.messages("textDocument/publishDiagnostics")
    assert all("MS209" not in codes(each["diagnostics"]) for each in published)


def test_what_rests_on_a_default_shows_after_the_typing_and_goes_when_mended(editor):
    script = f"""import argparse
{IMPORTS}parser = argparse.ArgumentParser()
parser.add_argument("--width", type=int, default=4)
nn.Dense(parser.parse_args().width, 2)(ops.ones((1, 4)))
"""
    editor.open("train.py", script)
    assert seen_while_typing(editor, "train.py", script.replace("=4", "=4|"), "00") == {()}
    editor.save("train.py")
    assert codes(editor.diagnostics("train.py", until=bool)) == ["MS501"]
    editor.change("train.py", script)
    assert editor.diagnostics("train.py") == []


def test_a_line_that_begins_like_the_next_leaves_its_finding(editor):
    text = f"{IMPORTS}nn.LayerNorm(4)\n"
    editor.open("net.py", text)
    editor.diagnostics("net.py")
    editor.change("net.py", text.replace("nn.LayerNorm", "nn.LayerNorm(5)\nnn.LayerNorm"))
    (found,) = editor.diagnostics("net.py")
    assert found["range"]["start"]["line"] == 3


@pytest.mark.parametrize("instead", ["", "        # super().__init__()\n"])
def test_deleting_a_line_or_commenting_it_out_is_no_typing(editor, instead):
    editor.open("net.py", DENSE)
    editor.diagnostics("net.py")
    editor.change("net.py", DENSE.replace("        super().__init__()\n", instead))
    assert "MS353" in codes(editor.diagnostics("net.py"))


@pytest.mark.parametrize("is_open", [True, False])
def test_a_finding_in_another_file_waits_too(editor, tmp_path, is_open):
    def errors():
        sent = editor.messages("textDocument/publishDiagnostics")
        return [d["code"] for each in sent for d in each["diagnostics"] if d["severity"] == 1]

    write_files(tmp_path, {"model.py": MODEL, "train.py": TRAIN.format("PYNATIVE_MODE")})
    editor.open("model.py") if is_open else editor.execute("msls.server.checkWorkspace")
    editor.open("train.py")
    editor.diagnostics("train.py")
    editor.change("train.py", TRAIN.format("GRAPH_MODE"))
    editor.diagnostics("train.py")
    if is_open:
        editor.hints("model.py")
    assert errors() == []
    editor.save("train.py")
    assert set(editor.wait(errors)) == {"MS103"}


def test_a_notebook_waits_for_another_cell_or_a_save(editor):
    _, cell, last = editor.open_notebook("a.ipynb", [DENSE, "", ""])
    assert seen_while_typing(editor, cell, "|", "nn.LayerNorm(4)") == {()}
    editor.change(last, "nn.Con")
    assert codes(editor.diagnostics(cell, until=bool)) == ["MS209"]
    assert editor.diagnostics(last) == []
    editor.notify("notebookDocument/didSave", {"notebookDocument": {"uri": editor.uri("a.ipynb")}})
    assert codes(editor.diagnostics(last, until=bool)) == ["MS701"]

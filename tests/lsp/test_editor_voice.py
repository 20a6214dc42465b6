"""The server speaks of settings, asks for what it lacks, and says why it does nothing."""

import ast
import re

import pytest

from lsp.client import Editor
from lsp.samples import BAD, BAD_CELL, GOOD, GOOD_CELL, IMPORTS
from msls.engine.target import parse_inputs
from msls.rules import all_rules
from msls.text.commands import COMMANDS
from msls.text.language import LANGUAGES, Text, advice, joined
from samples import SWAPPED
from support import ROOT, write_files

NET = """\
import numpy as np
from mindspore import Tensor, nn, ops


class Net(nn.Cell):
    def __init__(self, width=8):
        super().__init__()
        self.conv = nn.Conv2d(3, width, 3)

    def construct(self, x):
        return self.conv(x)
"""


@pytest.fixture(scope="module")
def shared_editor(tmp_path_factory, plain_environment):
    options = {"reports": True, "prompts": True}
    with Editor(tmp_path_factory.mktemp("voice"), folders=[], options=options) as editor:
        yield editor


def last_message(editor):
    editor.settle()
    return editor.messages("window/showMessage")[-1]["message"]


def messages_in(node):
    """The strings of each `Text` that an editor may show."""
    if isinstance(node, ast.Call) and getattr(node.func, "id", None) == "Text":
        yield from (each.value for each in node.args if isinstance(each, ast.Constant))
    elif not (isinstance(node, ast.keyword) and node.arg == "terminal"):
        for child in ast.iter_child_nodes(node):
            yield from messages_in(child)


def messages_in_the_source():
    for file in (ROOT / "server" / "msls").rglob("*.py"):
        text = file.read_text("utf-8")
        if file.parent.name != "cli" and ("--" in text or "::" in text):
            renamed = "|".join(COMMANDS) if file.parent.name == "logs" else ""
            yield from (re.sub(renamed, "", each) for each in messages_in(ast.parse(text)))


def test_no_message_sends_an_editors_user_to_the_command_line():
    source = "".join(file.read_text("utf-8") for file in (ROOT / "server/msls/cli").glob("*.py"))
    options = {*re.findall(r'"(--[a-z-]+)"', source), "--python", "--mindspore-version"}
    terminal = re.compile(rf"(?:{'|'.join(options)})(?![\w-])|msls --|::NAME|\}}::\{{")
    pages = [rule.page(each) for rule in all_rules().values() for each in LANGUAGES]
    worded = list(messages_in_the_source())
    worded += [re.sub(r"(?s)```.*?```", "", page) for page in pages]
    # An editor has no counterpart of these.
    worded = [each for each in worded if not re.search("--upgrade-from|--write-baseline", each)]
    assert [each for each in worded if terminal.search(each)] == [], "see `Text.ending`"


def test_advice_keeps_both_wordings_within_other_texts():
    how = advice(terminal=Text("--jobs {n}", "--jobs {n}"), editor=Text("set {n}", "设为 {n}"))
    said = Text("{why}: {how}", "{why}：{how}").format(why="--jobs {a}", how=how.format(n=2))
    whole = joined([Text("so", "故"), said], Text(" ", ""))
    assert whole == ("so --jobs {a}: --jobs 2", "故--jobs {a}：--jobs 2")
    assert whole.for_editor == ("so --jobs {a}: set 2", "故--jobs {a}：设为 2")


@pytest.mark.parametrize("language", LANGUAGES)
def test_without_mindspore_the_settings_are_named(tmp_path, plain_environment, language):
    settings = {"mindsporeVersion": "", "language": language}
    bare = {"PATH": str(tmp_path), "VIRTUAL_ENV": "", "CONDA_PREFIX": ""}
    with Editor(tmp_path, settings=settings, options={"reports": True}, env=bare) as editor:
        uri = editor.open("net.py", BAD)
        assert "`msls.mindsporeVersion`" in editor.request("msls/status", {"uri": uri})["reason"]
        editor.diagnostics("net.py")
        editor.execute("msls.server.verify", {"uri": uri})
        assert "`msls.python`" in last_message(editor)
        assert "--python" not in str(editor.received)


def shapes(editor, text, *answers):
    """The table, and the questions that were asked for it."""
    replies = iter(answers)
    editor.answers["msls/askInput"] = lambda _: next(replies, None)
    page = editor.execute("msls.server.shapes", {"uri": editor.open("net.py", text), "name": "Net"})
    return page and page["markdown"], editor.messages("msls/askInput")


@pytest.mark.parametrize(
    "call",
    [
        "",
        "Net()(Tensor(np.load('a.npy')))",
        "Net()(Tensor(load()).reshape(a, b, c, d))",
        "if __name__ == '__main__':\n    Net()(load())",
    ],
)
def test_shapes_ask_for_inputs_that_the_code_leaves_open(editor, call):
    table, questions = shapes(editor, NET + call, "1,3,9,9")
    assert len(questions) == 1
    assert "f32[1,8,9,9]" in table
    assert "?" not in table


def test_shapes_ask_nothing_that_the_code_tells_and_given_inputs_beat_it(editor):
    table, questions = shapes(editor, NET + "Net(5)(ops.ones((1, 3, 4, 4)))")
    assert ("f32[1,5,4,4]" in table, questions) == (True, [])
    argument = {"uri": editor.uri("net.py"), "name": "Net", "inputs": ["2,3,6,6"]}
    assert "f32[2,5,6,6]" in editor.execute("msls.server.shapes", argument)["markdown"]


def test_each_slip_is_asked_about_again(editor):
    slips = ["", "1;3", "1,3,9,9:flaot32", "1 3 9 9"]
    text = NET.replace("width=8", "width")
    table, questions = shapes(editor, text, *slips, "f32[1,3,9,9]", "4,,", "1, 2", "width=4")
    assert "f32[1,4,9,9]" in table
    assert [each.get("value") for each in questions] == [None, *slips, None, "4,,", "1, 2"]
    assert "cannot take 4 inputs" in questions[4]["problem"]
    assert editor.messages("window/showMessage") == []


def test_declining_to_answer_shows_nothing(editor):
    assert shapes(editor, NET, "1;3")[0] is None
    assert editor.messages("msls/report") == editor.messages("window/showMessage") == []


@pytest.mark.parametrize(
    "text", ["N, 3  2:int32", "(N, 3), (2,):int32", "f32[N,3] i32[2]", "【N，3】 2：int32"]
)
def test_inputs_as_people_type_them(text):
    assert parse_inputs(text) == [(("N", 3), "float32"), ((2,), "int32")]


@pytest.mark.parametrize(
    ("text", "why"), [(GOOD, "no findings"), (SWAPPED, "the light bulb offers fixes for 1 finding")]
)
def test_fix_all_says_why_it_does_nothing(editor, text, why):
    uri = editor.open("net.py", text)
    assert editor.execute("msls.server.fixAll", {"uri": uri}) == {"applied": False}
    assert why in last_message(editor)


def test_fix_all_mends_a_whole_notebook_from_any_cell(editor):
    first, *others = editor.open_notebook("book.ipynb", [IMPORTS, BAD_CELL, BAD_CELL])
    assert editor.execute("msls.server.fixAll", {"uri": first}) == {"applied": True}
    assert [editor.text(cell) for cell in others] == [GOOD_CELL] * 2


def test_an_unknown_release_is_doubted_once(editor):
    uri = editor.open("net.py", BAD)
    for release in ("1.8", "2.3.1", "27.0", "27.0"):
        editor.configure(mindsporeVersion=release)
        status = editor.request("msls/status", {"uri": uri})
        assert ("doubt" in status) == (release == "27.0")
    (message,) = editor.messages("window/showMessage")
    assert "Did you mean 2.7? It is set in `msls.mindsporeVersion`" in message["message"]


def test_so_is_that_of_a_settings_file(editor):
    write_files(editor.root, {"msls.toml": 'mindspore-version = "1.15"'})
    editor.configure(mindsporeVersion="", language="zh-CN")
    editor.diagnostics(editor.open("net.py", BAD))
    assert "不认识 MindSpore 1.15" in last_message(editor)

import pytest

from lsp.client import Editor, codes
from lsp.samples import BAD, GOOD
from samples import ONE_LINER, STATEFUL, SWAPPED
from support import run_here, write_files


def test_a_safe_fix_is_preferred_and_removes_the_squiggle(editor):
    editor.open("net.py", BAD)
    (diagnostic,) = editor.diagnostics("net.py")
    (fix,) = (a for a in editor.actions("net.py", diagnostic["range"]) if a.get("isPreferred"))
    assert (fix["kind"], fix["diagnostics"]) == ("quickfix", [diagnostic])
    editor.apply(fix["edit"])
    assert editor.text("net.py") == GOOD
    assert editor.diagnostics("net.py") == []


def test_an_unsafe_fix_is_labelled_and_is_no_part_of_fix_all(editor):
    editor.open("net.py", SWAPPED)
    fix, *_ = editor.actions("net.py")
    assert "unsafe" in fix["title"]
    assert not fix["isPreferred"]
    assert editor.actions("net.py", only=["source.fixAll"]) == []
    editor.apply(fix["edit"])
    assert editor.diagnostics("net.py") == []


def test_a_fix_brings_its_import(editor):
    editor.configure(mindsporeVersion="2.0", mode="graph")
    editor.open("net.py", STATEFUL.replace("\n", "\r\n"))
    editor.apply(editor.actions("net.py")[0]["edit"])
    assert "from mindspore import Parameter\r\n" in editor.text("net.py")
    assert editor.diagnostics("net.py") == []


def test_ignore_this_line(editor):
    editor.open("net.py", BAD)
    (ignore,) = (a for a in editor.actions("net.py") if a["title"].startswith("Ignore"))
    editor.apply(ignore["edit"])
    assert "dout):  # msls: ignore[MS101]\n" in editor.text("net.py")
    assert editor.diagnostics("net.py") == []


def test_actions_are_those_at_the_cursor_or_of_the_named_diagnostics(editor):
    editor.open("net.py", BAD)
    (diagnostic,) = editor.diagnostics("net.py")
    cursor = dict.fromkeys(("start", "end"), editor.position("net.py", "    def bprop"))
    assert editor.actions("net.py", cursor, only=["quickfix"]) == []
    assert editor.actions("net.py", cursor, only=["quickfix"], diagnostics=[diagnostic])


def test_fix_all_does_what_the_command_does_and_leaves_the_disk(editor, tmp_path):
    text = BAD + ONE_LINER + SWAPPED
    write_files(tmp_path, {"net.py": text})
    editor.open("net.py")
    (action,) = editor.actions("net.py", only=["source.fixAll"])
    assert action["kind"] == "source.fixAll.msls"
    assert editor.actions("net.py", only=["source.fixAll.msls"]) == [action]
    assert (tmp_path / "net.py").read_text() == text
    editor.apply(action["edit"])
    run_here("--check", "--fix", "--mindspore-version", "2.10", cwd=tmp_path)
    assert editor.text("net.py") == (tmp_path / "net.py").read_text() != text


def test_hover_explains_the_rule(editor):
    editor.open("net.py", BAD)
    assert "MS101 bprop-signature" in editor.hover("net.py", "bprop")
    assert editor.hover("net.py", "import") is None
    assert editor.request("msls/rulePage", {"code": "MS101"}).startswith("# MS101")
    assert editor.request("msls/rulePage", {"code": "MS000"}) is None


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_positions_after_chinese_emoji_and_odd_line_ends(tmp_path, encoding):
    head = "\ufefffrom mindspore import nn; a = nn.LayerNorm(3)\r\n\f\n# \u2028\r"
    text = f'{head}名字 = "层😀"; norm = nn.LayerNorm(4)  # 😀\n'
    with Editor(tmp_path, encoding=encoding) as editor:
        assert editor.encoding == encoding
        editor.open("net.py", text)
        found = editor.diagnostics("net.py")
        assert [editor.text_in("net.py", each["range"]) for each in found] == ["3", "4"]
        assert "MS209" in editor.hover("net.py", "4")
        assert "MS209" not in (editor.hover("net.py", "norm =") or "")
        editor.apply(editor.actions("net.py", found[1]["range"])[0]["edit"])
        editor.apply(editor.actions("net.py", only=["source"])[0]["edit"])
        assert editor.text("net.py") == text.replace("(3)", "((3,))").replace("(4)", "((4,))")
        assert codes(editor.diagnostics("net.py")) == []


@pytest.mark.parametrize(("width", "is_offered"), [(16, True), (49, False)])
def test_a_fix_that_would_break_what_follows_is_no_action(editor, width, is_offered):
    editor.open(
        "net.py",
        "from mindspore import nn, ops\n"
        "maps = nn.MaxPool2d(2)(ops.ones((2, 1, 8, 8)))\n"
        f"print(nn.Dense({width}, 5)(maps.reshape(2, -1)))\n",
    )
    titles = [action["title"] for action in editor.actions("net.py")]
    assert any("stride=2" in title for title in titles) == is_offered

import pytest

from lsp.client import Editor, codes
from lsp.samples import BAD, BASE, CHILD, GOOD, MODEL, TRAIN
from samples import FAULTY, MODE_DEPENDENT, ONE_LINER, SWAPPED
from support import check_here, environment_python, write_files

SEVERITIES = {1: "error", 2: "warning", 3: "information"}


def has_error(diagnostics):
    return any(diagnostic["severity"] == 1 for diagnostic in diagnostics)


def test_diagnostics_are_those_of_the_command(editor, tmp_path):
    sources = (FAULTY, SWAPPED, ONE_LINER, MODE_DEPENDENT, MODEL, CHILD)
    names = ("a.py", "b.py", "c.py", "d.py", "model.py", "child.py")
    others = {"train.py": TRAIN.format("GRAPH_MODE"), "base.py": BASE.format("x, y")}
    write_files(tmp_path, {**dict(zip(names, sources)), **others})
    findings = check_here(cwd=tmp_path)

    def as_finding(diagnostic):
        start, end = diagnostic["range"]["start"], diagnostic["range"]["end"]
        return [
            *(1 + at[unit] for at in (start, end) for unit in ("line", "character")),
            *(diagnostic["code"], SEVERITIES[diagnostic["severity"]], diagnostic["message"]),
            [each["message"] for each in diagnostic.get("relatedInformation", ())],
        ]

    fields = ("line", "column", "end_line", "end_column", "code", "severity", "message")
    for name in names:
        expected = [
            [*map(finding.get, fields), [each["message"] for each in finding["related"]]]
            for finding in findings
            if finding["path"] == name
        ]
        assert expected, name
        editor.open(name)
        editor.diagnostics(name, lambda found, want=expected: list(map(as_finding, found)) == want)


def test_diagnostics_follow_typing_and_go_on_closing(editor):
    editor.open("net.py", GOOD)
    assert editor.diagnostics("net.py") == []
    editor.change("net.py", BAD)
    assert codes(editor.diagnostics("net.py")) == ["MS101"]
    editor.close("net.py")
    assert editor.diagnostics("net.py") == []


def test_stale_versions_are_dropped(editor):
    editor.open("net.py", GOOD)
    with editor.at_once():
        for number in range(100):
            editor.change("net.py", f"{BAD}x = {number}\n")
    assert codes(editor.diagnostics("net.py")) == ["MS101"]
    assert len(editor.messages("textDocument/publishDiagnostics")) < 50


def test_a_half_typed_statement_leaves_the_other_findings(editor):
    editor.open("net.py", BAD.replace("class Double", "y = ops.add(1,\n\nclass Double"))
    assert codes(editor.diagnostics("net.py")) == ["MS001", "MS101"]


def test_a_dependant_follows_a_buffer_and_then_the_disk(editor, tmp_path):
    write_files(tmp_path, {"base.py": BASE.format("x"), "child.py": CHILD})
    editor.open("child.py")
    assert editor.diagnostics("child.py") == []
    editor.open("base.py", BASE.format("x, y"))
    diagnostic, *_ = editor.diagnostics("child.py", has_error)
    related = diagnostic["relatedInformation"][0]["location"]
    assert editor.text_in(related["uri"], related["range"]) == "construct(self, x, y)"
    editor.close("base.py")
    editor.diagnostics("child.py", lambda found: not found)
    write_files(tmp_path, {"base.py": BASE.format("x, y")})
    editor.changed_on_disk("base.py")
    editor.diagnostics("child.py", has_error)
    (tmp_path / "base.py").unlink()
    editor.changed_on_disk("base.py", "deleted")
    editor.diagnostics("child.py", lambda found: not found)


def test_a_file_follows_the_entry_points_that_reach_it(editor, tmp_path):
    write_files(tmp_path, {"model.py": MODEL})
    editor.open("model.py")
    assert not has_error(editor.diagnostics("model.py"))
    write_files(tmp_path, {"scripts/train.py": TRAIN.format("GRAPH_MODE")})
    editor.changed_on_disk("scripts", "created")
    editor.diagnostics("model.py", has_error)
    editor.open("scripts/train.py", TRAIN.format("PYNATIVE_MODE"))
    editor.diagnostics("model.py", lambda found: not has_error(found))


def test_slow_entry_points_hold_nothing_up_and_nothing_flickers(editor, tmp_path):
    busy = "for i in range(30):\n" + "    ms.ops.add(ms.Tensor([1.0]), i)\n" * 60
    scripts = {f"train{n}.py": TRAIN.format("GRAPH_MODE") + busy for n in range(12)}
    write_files(tmp_path, {"model.py": MODEL, **scripts})
    editor.open("model.py")
    editor.diagnostics("model.py", has_error)
    editor.received.clear()
    editor.change("model.py", f"{MODEL}\n{ONE_LINER}")
    editor.diagnostics("model.py")
    first = editor.messages("textDocument/publishDiagnostics")[0]["diagnostics"]
    assert [(each["code"], each["severity"]) for each in first] == [("MS103", 1), ("MS209", 1)]


@pytest.mark.parametrize("uri", ["untitled:Untitled-1", "git:/net.py?%7B%22ref%22%7D", "新 建.py"])
def test_documents_that_are_not_on_disk(editor, tmp_path, uri):
    write_files(tmp_path, {"base.py": BASE.format("x, y")})
    editor.open(uri, CHILD)
    assert "MS101" in codes(editor.diagnostics(uri))


def test_a_file_that_is_opened_through_a_link(editor, tmp_path):
    write_files(tmp_path, {"net.py": BAD})
    (tmp_path / "link.py").symlink_to("net.py")
    editor.open("link.py")
    editor.open("net.py", GOOD)
    assert codes(editor.diagnostics("link.py")) == ["MS101"]
    assert editor.diagnostics("net.py") == []


def test_silence_without_mindspore(editor):
    editor.open("plain.py", "import torch\ndef broken(:\n")
    editor.open("large.py", "x = 1\n" * 700_000)
    for name in ("plain.py", "large.py"):
        assert editor.diagnostics(name) == []
        assert not editor.request("msls/status", {"uri": editor.uri(name)})["usesMindspore"]
    assert editor.actions("plain.py") == editor.messages("window/showMessage") == []


def test_deep_code_does_not_overflow_the_stack(editor):
    calls = "".join(f"def f{n}(x):\n    return [[[[f{n + 1}(x)]]]]\n" for n in range(150))
    editor.open("deep.py", f"{BAD}{calls}f0(1)\nx = {'(' * 5000}\ny = 1{' + 1' * 30_000}\n")
    assert "MS101" in codes(editor.diagnostics("deep.py"))


def test_check_workspace_lists_closed_files_and_keeps_them_current(editor, tmp_path):
    files = {"bad.py": BAD, "good.py": GOOD, "old/bad.py": BAD, "broken.ipynb": "{"}
    write_files(tmp_path, {**files, "msls.toml": 'exclude = ["old"]'})
    assert editor.execute("msls.server.checkWorkspace") == {"files": 3, "errors": 2, "warnings": 0}
    assert codes(editor.diagnostics("bad.py")) == ["MS101"]
    assert codes(editor.diagnostics("broken.ipynb")) == ["MS002"]
    kinds = [message["value"]["kind"] for message in editor.messages("$/progress")]
    assert (kinds[0], kinds[-1]) == ("begin", "end")
    write_files(tmp_path, {"bad.py": GOOD})
    editor.changed_on_disk("bad.py")
    editor.diagnostics("bad.py", lambda found: not found)


def test_check_workspace_can_be_cancelled(editor, tmp_path):
    write_files(tmp_path, {f"net{n}.py": GOOD for n in range(1500)})
    params = {"command": "msls.server.checkWorkspace"}
    request = editor.start_request("workspace/executeCommand", params)
    token = editor.wait_for_message("$/progress")["token"]
    editor.notify("window/workDoneProgress/cancel", {"token": token})
    with pytest.raises(Exception, match="-32800"):
        editor.response(request)
    assert editor.messages("$/progress")[-1]["value"]["kind"] == "end"


def test_the_server_on_python_3_9(tmp_path):
    write_files(tmp_path, {"msls.toml": 'language = "zh-CN"', "other.py": BAD})
    with Editor(tmp_path, python=environment_python("python-3.9")) as editor:
        editor.open("net.py", BAD)
        assert "参数" in editor.diagnostics("net.py")[0]["message"]
        assert "错误示例" in editor.hover("net.py", "bprop")
        editor.apply(editor.actions("net.py", only=["source.fixAll"])[0]["edit"])
        assert editor.text("net.py") == GOOD
        assert editor.diagnostics("net.py") == []
        _, cell = editor.open_notebook("a.ipynb", ["!ls", ONE_LINER])
        assert codes(editor.diagnostics(cell)) == ["MS209"]
        assert editor.request("msls/status", {"uri": cell})["usesMindspore"]
        assert editor.execute("msls.server.checkWorkspace")["errors"] == 1
        editor.configure(ignore=["MS209"])
        editor.diagnostics(cell, lambda found: not found)


LONG = (
    "from mindspore import nn, ops\n\n"
    "def width():\n    return 4\n\n"
    "def norm():\n    return nn.LayerNorm(4)\n\n"
    + "".join(f"def padding_{n}(x):\n    return x + {n}\n\n" for n in range(600))
    + "nn.Dense(4, 2)(ops.ones((1, width())))\n"
)


def test_in_a_long_file_the_edited_function_goes_first_and_the_rest_follows(editor):
    editor.open("long.py", LONG)
    assert codes(editor.diagnostics("long.py")) == ["MS209"]

    editor.received.clear()
    editor.change("long.py", LONG.replace("return 4", "ops.nothing_like_it\n    return 5"))
    assert "Pass a tuple" in [action["title"] for action in editor.actions("long.py")]
    editor.diagnostics("long.py", until=lambda diagnostics: len(diagnostics) == 3)
    sent = [
        codes(each["diagnostics"]) for each in editor.messages("textDocument/publishDiagnostics")
    ]
    assert sent[0] == ["MS701", "MS209"] and sent[-1] == ["MS701", "MS209", "MS501"]

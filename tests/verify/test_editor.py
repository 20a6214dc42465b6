"""The execution check through the real server, a real client and real MindSpore."""

import textwrap

import pytest

from lsp.client import Editor, ResponseError, codes
from support import environment_python, write_files
from verify.helpers import IMPORTS, WAITING, is_running, wait_until

WRONG_BPROP = IMPORTS + textwrap.dedent("""
    class Product(nn.Cell):
        def construct(self, a, b):
            return a * b

        def bprop(self, a, b, dout):
            return dout * b, dout * a
""")
USE = "\nx = Tensor(np.ones(3, np.float32))\nms.grad(Product())(x, x)\n"


@pytest.fixture(scope="module")
def editor(tmp_path_factory):
    settings = {"python": str(environment_python("mindspore-2.10"))}
    options = {"reports": True, "prompts": True}
    with Editor(tmp_path_factory.mktemp("editor"), settings=settings, options=options) as editor:
        yield editor


def opened(editor, name, text):
    """The file on disk stays empty, so all that runs is the unsaved text."""
    write_files(editor.root, {name: ""})
    editor.open(name, text)
    return editor.uri(name)


def verifying_action(editor, name):
    editor.diagnostics(name, until=bool)
    return next(a["command"] for a in editor.actions(name) if a["title"].endswith("and verify"))


def start(editor, command, argument):
    params = {"command": command, "arguments": [argument]}
    return editor.start_request("workspace/executeCommand", params)


def test_a_lens_runs_its_cell_and_marks_go_when_the_code_changes(editor):
    opened(editor, "lens.py", WRONG_BPROP + "\nclass Plain:\n    pass\n" + USE)
    (lens,) = (e for e in editor.lenses("lens.py") if e["command"]["command"].endswith("verify"))
    assert lens["range"]["start"]["line"] == editor.position("lens.py", "class Product")["line"]
    result = editor.execute(lens["command"]["command"], lens["command"]["arguments"][0])
    assert result == {"status": "failed", "device": "CPU", "mindspore": "2.10.0"}
    (static,) = editor.diagnostics("lens.py", until=lambda found: "confirmed" in str(found))
    assert static["code"] == "MS101"
    assert "confirmed by a run on CPU" in static["message"]
    assert "Traceback" in editor.messages("msls/report")[-1]["markdown"]
    assert any(p["value"]["kind"] == "report" for p in editor.messages("$/progress"))

    editor.change("lens.py", editor.text("lens.py") + "\n")
    (static,) = editor.diagnostics("lens.py")
    assert "confirmed" not in static["message"]


def test_a_mark_goes_when_an_imported_file_changes(editor):
    opened(editor, "limits.py", "LIMIT = 0\n")
    uri = opened(editor, "divide.py", "import mindspore\nimport limits\n1 / limits.LIMIT\n")
    editor.execute("msls.server.verify", {"uri": uri})
    assert codes(editor.diagnostics("divide.py", until=bool)) == ["MS901"]
    editor.change("limits.py", "LIMIT = 1\n")
    assert editor.diagnostics("divide.py", until=lambda found: not found) == []


def test_a_proven_fix_is_applied(editor):
    opened(editor, "fix.py", WRONG_BPROP + USE)
    command = verifying_action(editor, "fix.py")
    result = editor.execute(command["command"], command["arguments"][0])
    assert (result["applied"], result["status"]) == (True, "passed")
    assert "def bprop(self, a, b, out, dout)" in editor.text("fix.py")
    assert (editor.root / "fix.py").read_text() == ""


def test_a_fix_after_which_something_new_fails_changes_nothing(editor):
    text = WRONG_BPROP + USE + "raise ValueError('later')\n"
    opened(editor, "later.py", text)
    command = verifying_action(editor, "later.py")
    assert not editor.execute(command["command"], command["arguments"][0])["applied"]
    assert editor.text("later.py") == text
    assert "something new fails: ValueError: later" in editor.messages("msls/report")[-1]["title"]


def test_a_fix_is_not_applied_to_a_document_that_changed_meanwhile(editor, tmp_path):
    gate = tmp_path / "gate"
    wait = f"import os, time\ngate = {str(gate)!r}\nopen(gate + '1', 'w')\n"
    wait += "while not os.path.exists(gate):\n    time.sleep(0.05)\n"
    opened(editor, "moved.py", WRONG_BPROP + USE + wait)
    command = verifying_action(editor, "moved.py")
    request = start(editor, command["command"], command["arguments"][0])
    wait_until(tmp_path.joinpath("gate1").exists)
    changed = "# typed meanwhile\n" + editor.text("moved.py")
    editor.change("moved.py", changed)
    editor.diagnostics("moved.py")
    gate.touch()
    assert not editor.response(request)["applied"]
    assert editor.text("moved.py") == changed
    assert "changed meanwhile" in editor.messages("msls/report")[-1]["title"]


def test_what_is_not_known_is_asked_for(editor):
    cell = """
        class Scaled(nn.Cell):
            def __init__(self, factor):
                super().__init__()
                self.factor = factor

            def construct(self, a, b):
                return a * b * self.factor
    """
    uri = opened(editor, "ask.py", IMPORTS + textwrap.dedent(cell))
    answers = iter(["Scaled(2.0)", "2, 3  2,3"])
    editor.answers["msls/askInput"] = lambda _: next(answers)
    line = editor.position("ask.py", "return")["line"]
    assert editor.execute("msls.server.verify", {"uri": uri, "line": line})["status"] == "passed"
    editor.answers["msls/askInput"] = lambda _: None
    result = editor.execute("msls.server.verify", {"uri": uri, "name": "Scaled(1)"})
    assert result["status"] == "unavailable"


def test_a_slip_in_an_answer_is_asked_about_and_never_run(editor):
    cell = "class Sum(nn.Cell):\n    def construct(self, a, b):\n        return a + b\n"
    uri = opened(editor, "slip.py", IMPORTS + cell)
    answers = iter(["2x3 2x3", "2,3", "(2, 3), (2, 3)"])
    editor.answers["msls/askInput"] = lambda _: next(answers)
    assert editor.execute("msls.server.verify", {"uri": uri, "name": "Sum"})["status"] == "passed"
    *_, second, third = editor.messages("msls/askInput")
    assert (second["value"], third["value"]) == ("2x3 2x3", "2,3")
    assert "cannot take 1 input" in third["problem"]


def test_a_double_click_starts_one_run(editor, tmp_path):
    runs = tmp_path / "runs"
    uri = opened(editor, "twice.py", f"import mindspore\nopen({str(runs)!r}, 'a').write('x')\n")
    with editor.at_once():
        requests = [start(editor, "msls.server.verify", {"uri": uri}) for _ in range(2)]
    assert [editor.response(each)["status"] for each in requests] == ["passed"] * 2
    assert runs.read_text() == "x"
    editor.execute("msls.server.verify", {"uri": uri})
    assert runs.read_text() == "xx"


def test_advice_names_settings_and_the_scripts_own_options_stay(editor):
    text = "import argparse, mindspore\np = argparse.ArgumentParser()\n"
    uri = opened(
        editor, "options.py", text + "p.add_argument('--host', required=True)\np.parse_args()"
    )
    editor.answers["msls/askInput"] = lambda _: None
    editor.execute("msls.server.verify", {"uri": uri})
    advice = editor.messages("window/showMessage")[-1]["message"]
    assert "required: --host); give them in the setting `msls.scriptArguments`" in advice
    assert "`msls.scriptArguments`" in editor.messages("msls/report")[-1]["markdown"]


def test_a_notebook_gets_the_finding_in_its_cell(editor):
    _, second = editor.open_notebook("book.ipynb", ["%time 1\nimport mindspore", "x = 0\n1 / x"])
    assert editor.execute("msls.server.verify", {"uri": second})["status"] == "failed"
    (found,) = editor.diagnostics(second, until=bool)
    assert editor.text_in(second, found["range"]) == "1 / x"


@pytest.mark.parametrize("by_button", [True, False])
def test_cancelling_ends_the_run(editor, tmp_path, by_button):
    pids = tmp_path / "pids"
    uri = opened(editor, f"wait{by_button}.py", WAITING.format(pids=str(pids)))
    request = start(editor, "msls.server.verify", {"uri": uri})
    wait_until(pids.exists)
    if by_button:
        token = editor.messages("window/workDoneProgress/create")[-1]["token"]
        editor.notify("window/workDoneProgress/cancel", {"token": token})
    else:
        editor.notify("$/cancelRequest", {"id": request})
    with pytest.raises(ResponseError):
        editor.response(request)
    wait_until(lambda: not any(map(is_running, pids.read_text().split())))


@pytest.mark.parametrize(
    "argument", [{"uri": "nowhere:x"}, {"name": 3}, {"inputs": "2"}, {"line": 0}, {"name": "a b"}]
)
def test_a_bad_argument_gets_a_message(editor, argument):
    write_files(editor.root, {"closed.py": IMPORTS})
    shown = len(editor.messages("window/showMessage"))
    assert (
        editor.execute("msls.server.verify", {"uri": editor.uri("closed.py"), **argument}) is None
    )
    assert len(editor.messages("window/showMessage")) == shown + 1


@pytest.mark.parametrize("trusted", [True, False])
def test_nothing_runs_unasked_or_without_trust(tmp_path, trusted):
    tool = f"#!/bin/sh\n: > {tmp_path}/ran\n"
    write_files(tmp_path, {"msls.toml": 'python = "./tool"', "tool": tool})
    (tmp_path / "tool").chmod(0o755)
    with Editor(tmp_path, options={"trusted": trusted}) as editor:
        uri = opened(editor, "net.py", WRONG_BPROP)
        editor.diagnostics("net.py", until=bool)
        editor.notify("textDocument/didSave", {"textDocument": {"uri": uri}})
        assert editor.lenses("net.py")
        assert any("verify" in action["title"] for action in editor.actions("net.py")) == trusted
        assert not (tmp_path / "ran").exists()
        editor.execute("msls.server.verify", {"uri": uri})
        assert (tmp_path / "ran").exists() == trusted
        assert (
            any("trust" in m["message"] for m in editor.messages("window/showMessage")) != trusted
        )


def test_a_fix_in_a_cell_that_nothing_calls_asks_for_inputs_and_runs_that_cell(editor):
    opened(editor, "library.py", WRONG_BPROP)
    editor.answers["msls/askInput"] = lambda _: "3 3"
    command = verifying_action(editor, "library.py")
    assert editor.execute(command["command"], command["arguments"][0])["applied"]
    assert "library.py::Product: passed" in editor.messages("msls/report")[-1]["title"]


TRAINER = IMPORTS + textwrap.dedent("""
    import argparse

    def main(epochs):
        net = nn.Dense(2, 1)
        step = nn.TrainOneStepCell(net, nn.SGD(net.trainable_params()))
        for epoch in range(epochs):
            step(Tensor(np.ones((1, 2), np.float32)))
        if epochs < 0:
            return
        net.svae()

    if __name__ == "__main__":
        parser = argparse.ArgumentParser()
        parser.add_argument("epochs", type=int)
        main(parser.parse_args().epochs)
""")


def test_a_lens_rehearses_a_training_script_with_the_arguments_that_it_asks_for(editor):
    opened(editor, "fit.py", TRAINER)
    (lens,) = editor.lenses("fit.py")
    assert lens["range"]["start"]["line"] == editor.position("fit.py", "if __name__")["line"]
    editor.answers["msls/askInput"] = lambda _: "'1000000'"
    result = editor.execute(lens["command"]["command"], lens["command"]["arguments"][0])
    assert result["status"] == "failed"
    (found,) = editor.diagnostics("fit.py", until=lambda found: "confirmed by a run" in str(found))
    assert editor.text_in("fit.py", found["range"]) == "svae"
    page = editor.messages("msls/report")[-1]["markdown"].replace("\\", "")
    assert "Cut at fit.py:10: 3 of 1000000 steps." in page
    assert "Never ran: fit.py, line 13." in page

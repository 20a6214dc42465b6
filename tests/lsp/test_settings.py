import pytest

from lsp.client import Editor, codes
from lsp.samples import BAD, MODEL, TRAIN
from support import run_msls, write_files


def severities(diagnostics):
    return [diagnostic["severity"] for diagnostic in diagnostics]


def status(editor, name="net.py"):
    return editor.request("msls/status", {"uri": editor.uri(name)})


def environment(folder, release):
    site = f"lib/python3.11/site-packages/mindspore-{release}.dist-info"
    write_files(folder, {"bin/python": "", "pyvenv.cfg": "home = /", f"{site}/METADATA": ""})
    return str(folder / "bin" / "python")


def test_editor_settings_are_live_and_beat_the_file(editor, tmp_path):
    write_files(tmp_path, {"msls.toml": 'mode = "graph"\ndevice-target = "Ascend"'})
    editor.configure(mode=None, ignore=[], python="", trace={"server": "off"})
    editor.open("net.py", MODEL)
    assert severities(editor.diagnostics("net.py")) == [1]
    assert status(editor) == {
        "usesMindspore": True,
        "release": "2.10",
        "guessed": False,
        "reason": "as set",
        "mode": "graph",
        "device": "Ascend",
    }
    editor.configure(mode="auto")
    editor.diagnostics("net.py", lambda found: severities(found) == [3])
    editor.configure(language="zh-CN")
    editor.diagnostics("net.py", lambda found: not found[0]["message"].isascii())
    editor.configure(exclude=["net.py"])
    editor.diagnostics("net.py", lambda found: not found)
    assert editor.messages("window/showMessage") == []


@pytest.mark.parametrize("broken", ["ignore = [", 'mode = "fast"', 'select = ["MS9999"]'])
def test_a_broken_settings_file_is_shown_once_and_work_goes_on(editor, tmp_path, broken):
    write_files(tmp_path, {"msls.toml": broken})
    editor.open("net.py", BAD)
    assert codes(editor.diagnostics("net.py")) == ["MS101"]
    for _ in range(2):
        editor.changed_on_disk("msls.toml")
        editor.configure()
        editor.change("net.py", editor.text("net.py") + "\n")
        assert codes(editor.diagnostics("net.py")) == ["MS101"]
    write_files(tmp_path, {"msls.toml": 'ignore = ["MS101"]'})
    editor.changed_on_disk("msls.toml")
    editor.diagnostics("net.py", lambda found: not found)
    (shown,) = editor.messages("window/showMessage")
    assert str(tmp_path / "msls.toml") in shown["message"]


def test_a_broken_editor_setting_costs_only_itself(editor):
    editor.configure(deviceTarget="[TPU](command:x)", mode="graph")
    editor.open("net.py", MODEL)
    assert severities(editor.diagnostics("net.py")) == [1]
    (shown,) = editor.messages("window/showMessage")
    assert "msls.deviceTarget" in shown["message"]
    assert "](" not in shown["message"]


def test_settings_pushed_for_other_servers_are_not_ours(tmp_path):
    with Editor(tmp_path, capabilities={}, settings={"mode": "graph"}) as editor:
        others = {"python": {"analysis": {"typeCheckingMode": "off"}}}
        editor.notify("workspace/didChangeConfiguration", {"settings": others})
        assert status(editor)["mode"] == "graph"
        assert editor.messages("window/showMessage") == []


def test_the_status_says_what_the_code_selects(editor, tmp_path):
    def selected(name):
        found = status(editor, name)
        return found["mode"], found["device"]

    on_ascend = TRAIN.format('GRAPH_MODE, device_target="Ascend"')
    write_files(tmp_path, {"model.py": MODEL, "train.py": on_ascend, "net.py": BAD})
    assert selected("train.py") == selected("model.py") == ("graph", "Ascend")
    assert selected("net.py") == ("auto", None)
    write_files(tmp_path, {"debug.py": TRAIN.format("PYNATIVE_MODE")})
    editor.changed_on_disk("debug.py", "created")
    assert selected("model.py") == ("auto", None)
    editor.configure(mode="pynative")
    assert selected("train.py") == ("pynative", "Ascend")


def test_each_folder_has_its_own_settings(editor, tmp_path):
    write_files(tmp_path, {"pyproject.toml": "", "a/net.py": MODEL, "b/net.py": MODEL})
    editor.folder_settings[editor.uri("a")] = {"mode": "graph"}
    editor.change_folders(added=["a", "b"])
    editor.open("a/net.py")
    editor.open("b/net.py")
    assert severities(editor.diagnostics("a/net.py")) == [1]
    assert severities(editor.diagnostics("b/net.py")) == [3]
    editor.change_folders(removed=["a"])
    editor.diagnostics("a/net.py", lambda found: severities(found) == [3])


def test_the_editors_interpreter_yields_to_a_configured_one(editor, tmp_path):
    editor.configure(mindsporeVersion=None, defaultPython=environment(tmp_path / "one", "2.3.1"))
    assert status(editor)["release"] == "2.3.1"
    environment(tmp_path / "two", "2.7.0")
    write_files(tmp_path, {"msls.toml": 'python = "two/bin/python"'})
    editor.changed_on_disk("msls.toml", "created")
    assert status(editor)["release"] == "2.7.0"


def test_without_trust_findings_show_and_programs_are_ignored(tmp_path):
    environment(tmp_path / "env", "2.1.7")
    write_files(tmp_path, {"msls.toml": 'python = "env/bin/python"'})
    options = {"trusted": False, "rulePageUri": "msls-rule:/{code}.md"}
    settings = {"mindsporeVersion": None}
    with Editor(tmp_path, options=options, settings=settings, locale="zh-cn") as editor:
        editor.open("net.py", BAD)
        (diagnostic,) = editor.diagnostics("net.py")
        assert "参数" in diagnostic["message"]
        assert diagnostic["codeDescription"] == {"href": "msls-rule:/MS101.md"}
        assert status(editor)["release"] != "2.1.7"
        editor.notify("msls/didChangeTrust", {"trusted": True})
        assert status(editor)["release"] == "2.1.7"


def test_a_broken_command_line_stops_the_server_at_once(tmp_path):
    done = run_msls("--stdio", "--select", "MS9999", cwd=tmp_path, input="")
    assert (done.returncode, done.stdout) == (2, "")
    assert "MS9999" in done.stderr

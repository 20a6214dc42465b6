from lsp.client import codes
from lsp.samples import BAD
from support import run_here, write_files


def record(folder, name):
    options = ("--check", "--mindspore-version", "2.10", "--write-baseline", name)
    assert run_here(*options, cwd=folder).returncode == 0


def test_findings_follow_the_baseline_file(editor, tmp_path):
    write_files(tmp_path, {"msls.toml": 'baseline = "old.json"', "net.py": BAD})
    record(tmp_path, "old.json")
    editor.open("net.py")
    assert editor.diagnostics("net.py") == []
    editor.change("net.py", "\n" + BAD + "nn.LayerNorm(4)\n")
    editor.diagnostics("net.py", lambda found: codes(found) == ["MS209"])

    write_files(tmp_path, {"old.json": "{"})
    editor.changed_on_disk("old.json")
    editor.diagnostics("net.py", lambda found: codes(found) == ["MS101", "MS209"])
    record(tmp_path, "old.json")
    editor.changed_on_disk("old.json")
    editor.diagnostics("net.py", lambda found: codes(found) == ["MS209"])
    (shown,) = editor.messages("window/showMessage")
    assert "old.json" in shown["message"] and "damaged" in shown["message"]


def test_a_baseline_that_no_watcher_reports(editor, tmp_path):
    write_files(tmp_path, {"net.py": BAD})
    editor.configure(baseline=".ci/accepted")
    editor.open("net.py")
    assert codes(editor.diagnostics("net.py")) == ["MS101"]
    record(tmp_path, ".ci/accepted")
    editor.diagnostics("net.py", lambda found: not found)

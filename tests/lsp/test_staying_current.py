"""The editor's list of problems is that of `msls --check`, whatever happens to the files."""

import json
import random
import shutil
from pathlib import Path

import pytest

from lsp.client import Editor, codes
from lsp.samples import BAD, BASE, CHILD, GOOD, IMPORTS, MODEL, TRAIN
from support import SEEDS, check_here, write_files

SEVERITIES = {1: "error", 2: "warning", 3: "information"}
CHECK = "msls.server.checkWorkspace"
GRAPH = TRAIN.format("GRAPH_MODE")
NO_MODE = GRAPH.replace("ms.set_context", "# ms.set_context")
CONFIGURED = f"""import {{kind}}
{IMPORTS}
with open("{{name}}") as file:
    config = {{kind}}.{{load}}(file)
nn.Dense(config["width"], 2)(ops.ones((1, 4)))
"""
FROM_YAML = CONFIGURED.format(kind="yaml", load="safe_load", name="config.yaml")
NOTEBOOK = {
    "cells": [{"cell_type": "code", "source": GRAPH, "metadata": {}}],
    "metadata": {},
    "nbformat": 4,
}
# What each file may hold.
VERSIONS = {
    "model.py": [MODEL, BAD, GOOD, f"# Moved down.\n{MODEL}", f"{MODEL}(\n"],
    "train.py": [GRAPH, NO_MODE, f"import mode\n{NO_MODE}", "print(1)\n"],
    "mode.py": [f"{IMPORTS}ms.set_context(mode=ms.GRAPH_MODE)\n", IMPORTS],
    "base.py": [BASE.format("x"), BASE.format("x, y"), "Base = object\n"],
    "child.py": [CHILD, CHILD.replace("x, out", "x, y, out")],
    "run.py": [FROM_YAML, FROM_YAML.replace("4", "5")],
    "config.yaml": ["width: 4\n", "width: 5\n", "width: [\n"],
    "lesson.ipynb": [json.dumps(NOTEBOOK), "{"],
    "msls.toml": ["", 'exclude = ["train.py"]', 'ignore = ["MS101"]'],
    ".gitignore": ["", "train.py\n", "lib/\n"],
}


def problems(editor):
    latest = {
        p["uri"]: p["diagnostics"] for p in editor.messages("textDocument/publishDiagnostics")
    }
    return sorted(
        (uri, each["code"], SEVERITIES[each["severity"]], *place_of(uri, each))
        for uri, diagnostics in latest.items()
        for each in diagnostics
    )


def place_of(uri, diagnostic):
    """A closed notebook's findings have no place, and name their cell."""
    start = diagnostic["range"]["start"]
    place = (start["line"] + 1, start["character"] + 1, diagnostic["message"])
    return () if uri.endswith(".ipynb") else place


def checked(folders, copy=None, buffers=()):
    """What the command finds, with the buffers saved in a copy. Git may ignore an open file."""
    found = []
    for folder in folders:
        home = shutil.copytree(folder, copy / folder.name) if copy else folder
        opened = {str(p.relative_to(folder)): text for p, text in buffers if folder in p.parents}
        write_files(home, opened)
        for each in check_here(".", *opened, cwd=home):
            uri = (folder / each["path"]).as_uri()
            place = () if uri.endswith(".ipynb") else map(each.get, ("line", "column", "message"))
            found.append((uri, each["code"], each["severity"], *place))
    return sorted(found)


def wait_until_current(editor, *arguments, story=()):
    expected = checked(editor.folders, *arguments)
    try:
        editor.wait(lambda: problems(editor) == expected)
    except AssertionError:
        assert problems(editor) == expected, "\n".join(repr(each)[:160] for each in story)
    return [(Path(uri).name, code) for uri, code, severity, *_ in expected if severity == "error"]


def write(editor, name, text):
    path = editor.root / name
    missing = [each for each in (path, *path.parents) if not each.exists()]
    write_files(editor.root, {name: text})
    editor.changed_on_disk(*((missing[-1], "created") if missing else (path,)))


def move(editor, old, new):
    """A folder is reported by its own name alone."""
    (editor.root / old).rename(editor.root / new)
    editor.changed_on_disk(old, "deleted")
    editor.changed_on_disk(new, "created")


class User:
    """Does something at random to a workspace of two folders."""

    def __init__(self, editor, seed):
        self.editor, self.random, self.story = editor, random.Random(seed), []
        self.open = set()

    def act(self):
        actions = [self.write] * 3 + [self.type] * 4 + [self.rename, self.delete, self.leave] * 2
        self.random.choice([*actions, self.rename_folder])()

    def pick(self, pattern="*.*"):
        found = (path for root in self.editor.folders for path in root.rglob(pattern))
        return self.random.choice(sorted(found) or [None])

    def text_for(self, path):
        return self.random.choice(VERSIONS.get(path.name, [BAD]))

    def close(self, under):
        for path in sorted(each for each in self.open if under in (each, *each.parents)):
            self.open.remove(path)
            self.editor.close(path)

    def write(self):
        folder = self.random.choice(self.editor.folders) / self.random.choice(["", "", "lib"])
        path = folder / self.random.choice(list(VERSIONS))
        self.story.append(("write", path, text := self.text_for(path)))
        write(self.editor, path, text)

    def type(self):
        if path := self.pick("*.py"):
            if path not in self.open:
                self.open.add(path)
                self.editor.open(path, path.read_text())
            self.story.append(("type", path, text := self.text_for(path)))
            self.editor.change(path, text)

    def leave(self):
        if self.open:
            path, saves = self.random.choice(sorted(self.open)), self.random.random() < 0.5
            self.story.append(("close", path, saves))
            if saves:
                self.editor.save(path)
            self.close(path)

    def rename(self):
        if path := self.pick("*.py"):
            name = self.random.choice([path.name, "model.py", "other.py"])
            self.move(path, self.random.choice(self.editor.folders) / name)

    def rename_folder(self):
        if path := self.pick("lib*"):
            name = self.random.choice(["lib", "lib.old", "lib2"])
            self.move(path, self.random.choice(self.editor.folders) / name)

    def move(self, old, new):
        if not new.exists():
            self.story.append(("move", old, new))
            self.close(old)
            move(self.editor, old, new)

    def delete(self):
        if path := self.pick(self.random.choice(["*.*", "*.*", "lib*"])):
            self.story.append(("delete", path))
            self.close(path)
            shutil.rmtree(path) if path.is_dir() else path.unlink()
            self.editor.changed_on_disk(path, "deleted")


@pytest.mark.parametrize("seed", SEEDS)
def test_problems_are_those_of_the_command_after_any_edits(editor, tmp_path, seed):
    folders = [tmp_path / "one", tmp_path / "two"]
    for folder in (*folders, folders[0] / "lib"):
        names = [name for name in VERSIONS if name.endswith((".py", ".yaml"))]
        write_files(folder, {name: VERSIONS[name][0] for name in names})
    editor.configure(typingPause=0.05)
    editor.change_folders(added=folders, removed=[tmp_path])
    editor.execute(CHECK)
    user = User(editor, seed)
    for step in range(15):
        # Some changes come before the server has caught up with the last.
        for _ in range(user.random.choice([1, 1, 2, 4])):
            user.act()
        buffers = [(path, editor.text(path)) for path in user.open]
        wait_until_current(editor, tmp_path / f"copy{step}", buffers, story=user.story)


def test_renaming_a_file_or_its_folder_keeps_its_errors(editor, tmp_path):
    write_files(tmp_path, {"src/bad.py": BAD})
    editor.execute(CHECK)
    for old, new in (("src/bad.py", "src/worse.py"), ("src", "v1.2"), ("v1.2", "lib")):
        move(editor, old, new)
        assert wait_until_current(editor) == [("worse.py", "MS101")]


def test_a_closed_file_follows_the_edits_of_a_script(editor, tmp_path):
    write_files(tmp_path, {"model.py": MODEL, "train.py": GRAPH})
    editor.execute(CHECK)
    editor.open("train.py")
    for text, is_faulty in ((NO_MODE, False), (GRAPH, True), ("", False), (GRAPH, True)):
        editor.change("train.py", text)
        editor.diagnostics("model.py", lambda found, want=is_faulty: has_error(found) == want)


def has_error(diagnostics):
    return any(each["severity"] == 1 for each in diagnostics)


def test_folders_come_and_go_and_the_list_can_be_ended(editor, tmp_path):
    write_files(tmp_path, {"one/a.py": BAD, "two/b.py": BAD, "two/inner/c.py": BAD})
    one, two, inner = (tmp_path / name for name in ("one", "two", "two/inner"))
    editor.change_folders(added=[one], removed=[tmp_path])
    editor.execute(CHECK)
    editor.change_folders(added=[two])
    assert len(wait_until_current(editor)) == 3
    editor.change_folders(removed=[one])
    assert len(wait_until_current(editor)) == 2
    editor.folder_settings[inner.as_uri()] = {"ignore": ["MS101"]}
    editor.change_folders(added=[inner])
    editor.wait(lambda: [Path(each[0]).name for each in problems(editor)] == ["b.py"])
    editor.execute("msls.server.checkOpenFiles")
    assert problems(editor) == []


def test_the_list_comes_back_after_a_crash_and_needs_no_watcher(tmp_path):
    write_files(tmp_path, {"bad.py": BAD, "deep/er/good.py": GOOD})
    with Editor(tmp_path) as editor:
        editor.execute(CHECK)
        editor.process.kill()
        editor.process.wait()
    with Editor(tmp_path, capabilities={"window": {"workDoneProgress": True}}) as editor:
        assert wait_until_current(editor) == [("bad.py", "MS101")]
        editor.wait_for_message("$/progress", lambda sent: sent["value"]["kind"] == "end")
        write_files(tmp_path, {"deep/er/good.py": BAD})
        assert len(wait_until_current(editor)) == 2
        (tmp_path / "deep/er").rename(tmp_path / "deep/est")
        assert len(wait_until_current(editor)) == 2


@pytest.mark.parametrize(
    ("kind", "load", "name"),
    [
        ("yaml", "safe_load", "config.yaml"),
        ("json", "load", "config.json"),
        ("json", "load", ".hidden/设 置.json"),
        ("yaml", "safe_load", "linked.yaml"),
        ("yaml", "safe_load", "../outside.yaml"),
    ],
)
def test_a_finding_follows_the_file_that_was_read(editor, tmp_path, kind, load, name):
    project = editor.root = tmp_path / "project"
    write_files(project, {"run.py": CONFIGURED.format(kind=kind, load=load, name=name)})
    (project / "linked.yaml").symlink_to("target.data")
    editor.change_folders(added=[project], removed=[tmp_path])
    editor.open("run.py")
    assert editor.diagnostics("run.py") == []
    real = (project / name).resolve()
    for width, found in ((5, ["MS501"]), (4, []), (6, ["MS501"])):
        text = json.dumps({"width": width})
        write(editor, real, text) if project in real.parents else real.write_text(text)
        editor.diagnostics("run.py", lambda now, want=found: codes(now) == want)
    real.unlink()
    if project in real.parents:
        editor.changed_on_disk(real, "deleted")
    editor.diagnostics("run.py", lambda now: not now)


def test_a_finding_follows_a_folder_of_pictures(editor, tmp_path):
    script = f"""{IMPORTS}import mindspore.dataset as ds
from mindspore.dataset import transforms
data = ds.ImageFolderDataset("pictures").map(transforms.OneHot(2), "label")
next(iter(data))
"""
    write_files(tmp_path, {"run.py": script, "pictures/a/1.jpg": "", "pictures/b/1.jpg": ""})
    (tmp_path / "pictures/c").mkdir()
    editor.open("run.py")
    assert editor.diagnostics("run.py") == []
    write(editor, "pictures/c/1.jpg", "")
    editor.diagnostics("run.py", until=bool)


def test_installing_another_release_is_noticed(editor, tmp_path):
    site = tmp_path / ".venv/lib/python3.9/site-packages"
    write_files(tmp_path, {".venv/bin/python": "", ".venv/pyvenv.cfg": "home = /"})
    (site / "mindspore-2.10.0.dist-info").mkdir(parents=True)
    editor.configure(mindsporeVersion=None, python=str(tmp_path / ".venv"))
    editor.open("net.py", f"{IMPORTS}ms.set_device('CPU')\n")
    assert editor.diagnostics("net.py") == []
    (site / "mindspore-2.10.0.dist-info").rename(site / "mindspore-2.0.0.dist-info")
    editor.diagnostics("net.py", until=has_error)


def test_in_a_large_project_a_distant_script_counts_too(editor, tmp_path):
    write_files(tmp_path, {f"other{n % 3}/file{n}.py": "" for n in range(450)})
    script = GRAPH.replace("from model", "from nets.model")
    write_files(tmp_path, {"nets/model.py": MODEL, "other0/train.py": script})
    editor.open("nets/model.py")
    editor.diagnostics("nets/model.py", until=has_error)
    published = editor.messages("textDocument/publishDiagnostics")
    assert not has_error(published[0]["diagnostics"]), "the first answer waited for all files"
    editor.received.clear()
    write(editor, "other1/new.py", "")
    editor.change("nets/model.py", f"{MODEL}\n")
    editor.diagnostics("nets/model.py")
    editor.execute(CHECK)
    assert all(
        has_error(m["diagnostics"]) for m in editor.messages("textDocument/publishDiagnostics")
    )


def test_events_for_files_that_no_run_read_cause_no_work(editor, tmp_path):
    write_files(tmp_path, {"net.py": BAD, "log.txt": ""})
    editor.open("net.py")
    editor.diagnostics("net.py")
    editor.settle()
    editor.received.clear()
    names = [*(f"pictures/{n}.jpg" for n in range(200)), "log.txt", "metrics.json"]
    changes = [{"uri": editor.uri(name), "type": kind} for name in names for kind in (1, 2, 3)]
    editor.notify("workspace/didChangeWatchedFiles", {"changes": changes})
    editor.save("net.py")
    editor.settle()
    editor.settle()
    assert editor.messages("workspace/inlayHint/refresh") == []

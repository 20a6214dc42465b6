"""Which files are checked."""

import os

import pytest

from samples import ONE_LINER
from support import check_here, git, run_here, write_files


def checked(*arguments, cwd):
    return [finding["path"] for finding in check_here(*arguments, cwd=cwd)]


def plant(folder, *names):
    write_files(folder, dict.fromkeys(names, ONE_LINER))


def test_files_and_folders_are_checked_once_each(tmp_path):
    plant(tmp_path, "a.py", "b.py", "sub/c.py", "notes.txt")
    assert checked(cwd=tmp_path) == ["a.py", "b.py", "sub/c.py"]
    assert checked("sub", "a.py", "./sub/c.py", tmp_path / "a.py", cwd=tmp_path) == [
        "a.py",
        "sub/c.py",
    ]


def test_options_may_stand_between_paths(tmp_path):
    plant(tmp_path, "a.py", "b.py", "c.py")
    assert checked("a.py", "--select", "MS2", "b.py", cwd=tmp_path) == ["a.py", "b.py"]


def test_a_named_script_needs_no_suffix(tmp_path):
    plant(tmp_path, "train")
    assert checked("train", cwd=tmp_path) == ["train"]


def test_gitignore_agrees_with_git(tmp_path):
    git("init", cwd=tmp_path)
    names = "a.py build/b.py src/build/c.py src/gen_1.py src/gen_keep.py out/d.py src/out/e.py"
    plant(tmp_path, *names.split(), "src/deep/local.py", "local.py", "private.py", "数据/f.py")
    rules = {
        ".gitignore": "# outputs\r\nbuild/\r\n/out\r\ngen_*.py\r\n数据\r\n[\r\n!\r\n",
        "src/.gitignore": "!gen_keep.py\n**/local.py\n",
        ".git/info/exclude": "private.py\n",
    }
    write_files(tmp_path, {name: text.encode() for name, text in rules.items()})
    seen = git("ls-files", "--others", "--exclude-standard", "*.py", cwd=tmp_path).stdout.split()
    assert checked(cwd=tmp_path) == seen == ["a.py", "local.py", "src/gen_keep.py", "src/out/e.py"]
    assert checked(cwd=tmp_path / "src") == ["gen_keep.py", "out/e.py"]


def test_what_is_named_is_checked_even_if_git_ignores_it(tmp_path):
    git("init", cwd=tmp_path)
    plant(tmp_path, "build/a.py", "b.py")
    write_files(tmp_path, {".gitignore": "build/\nb.py\n"})
    assert checked("build", "b.py", cwd=tmp_path) == ["b.py", "build/a.py"]


def test_environments_and_hidden_folders_are_left_out(tmp_path):
    plant(tmp_path, "a.py", "env/x.py", "conda/x.py", ".tox/x.py", "node_modules/x.py")
    write_files(tmp_path, {"env/pyvenv.cfg": "", "conda/conda-meta/history": ""})
    assert checked(cwd=tmp_path) == ["a.py"]


@pytest.mark.parametrize(
    ("patterns", "left"),
    [
        (["old"], ["a.py", "src/a_test.py"]),
        (["./old/"], ["a.py", "src/a_test.py", "src/old/c.py"]),
        (["src/old"], ["a.py", "old/b.py", "src/a_test.py"]),
        (["*_test.py,a.py"], ["old/b.py", "src/old/c.py"]),
        (["**/old/*.py", "a.py"], ["src/a_test.py"]),
    ],
)
def test_exclude(tmp_path, patterns, left):
    plant(tmp_path, "a.py", "old/b.py", "src/old/c.py", "src/a_test.py")
    assert checked(*(f"--exclude={pattern}" for pattern in patterns), cwd=tmp_path) == left


def test_exclude_also_holds_for_named_files_as_pre_commit_names_them_all(tmp_path):
    plant(tmp_path, "old/a.py")
    write_files(tmp_path, {"msls.toml": 'exclude = ["old"]'})
    assert checked("old/a.py", cwd=tmp_path) == []


def test_odd_entries_do_not_stop_the_search(tmp_path):
    plant(tmp_path, "a.py", "folder.py/b.py")
    (tmp_path / "loop").symlink_to(tmp_path)
    (tmp_path / "dangling.py").symlink_to("nowhere.py")
    (tmp_path / "itself.py").symlink_to("itself.py")
    (tmp_path / "alias.py").symlink_to("a.py")
    os.mkfifo(tmp_path / "pipe.py")
    assert checked(cwd=tmp_path) == ["a.py", "folder.py/b.py"]


def test_an_empty_folder_is_clean(tmp_path):
    done = run_here("--check", cwd=tmp_path)
    assert done.returncode == 0
    assert done.stdout.startswith("Checked 0 files")

"""Nothing in the project changes, and a correct script sees it as it is, under each way."""

import ctypes
import os
import subprocess
import sys

import pytest

from msls.verify.planning import protection
from msls.verify.runner.mirror import remove_tree
from support import DATA, SEEDS, environment_python, run_here, write_files
from verify.helpers import code, found, launcher, marked_line

NOT_ROOT = "unshare --user --map-user=1000 --map-group=1000"


@pytest.fixture
def small_budgets(monkeypatch):
    """A folder of a few files then stands for a data set."""
    for name in ("_COPIED_FOR_A_SCRIPT", "_COPIED_FOR_A_CELL", "_COPIED_FOR_OTHER_WRITERS"):
        monkeypatch.setattr(protection, name, (8, 1 << 20))


@pytest.fixture(params=["overlay", "mirror"])
def way(request, monkeypatch):
    if request.param == "overlay":
        require_namespaces()
    monkeypatch.setenv("MSLS_ISOLATION", request.param)
    return request.param


def require_namespaces():
    if subprocess.run(["sh", "-c", "unshare -Urm true"], capture_output=True).returncode:
        pytest.skip("this machine gives no user namespace")


def state(folder):
    found = {}
    for parent, folders, files in os.walk(folder):
        for path in (os.path.join(parent, name) for name in folders + files):
            status = os.lstat(path)
            content = os.readlink(path) if os.path.islink(path) else None
            if content is None and os.path.isfile(path):
                with open(path, "rb") as file:
                    content = file.read()
            found[path] = (status.st_mode, status.st_mtime_ns, content)
    return found


def lay_out(top):
    folders = ("project/data/a/deep", "project/data/a", "project/data/b", "project/cache")
    folders += ("beside", "disk/store", "disk/store/sub", "disk/near", "disk/far")
    write_files(top, {f"{folder}/{n}": f"{folder} {n}" for folder in folders for n in range(3)})
    write_files(top, {"project/msls.toml": "", "project/labels.txt": "labels"})
    (top / "project/store").symlink_to(top / "disk/store")
    (top / "project/near").symlink_to("../disk/near")
    (top / "project/data/far").symlink_to(top / "disk/far")
    (top / "project/data/b/link").symlink_to("../a/0")


@pytest.fixture
def unharmed(verify, project, tmp_path, small_budgets):
    """Runs a script in a project with data, which must be the same afterwards."""
    lay_out(tmp_path)

    def run(text, *options, status="passed", **more):
        write_files(project, {"net.py": text})
        before = state(tmp_path)
        result = verify({}, "net.py", "--timeout", "60", *options, **more)
        assert state(tmp_path) == before
        assert result["status"] == status, (result["reason"], result["log"])
        return result

    return run


@pytest.mark.parametrize("seed", SEEDS)
def test_random_operations_act_as_on_a_real_copy(
    unharmed, project, tmp_path_factory, way, seed, release
):
    twin = tmp_path_factory.mktemp("twin")
    lay_out(twin)
    text = (DATA / "isolation/random_operations.py").read_text()
    for root in (project, twin / "project"):
        write_files(root, {"seed": f"{seed}\n{root}", "net.py": text})
    real = subprocess.run(
        [environment_python(f"mindspore-{release}"), "net.py"],
        cwd=twin / "project",
        env={**os.environ, "PWD": str(twin / "project")},
        capture_output=True,
        text=True,
        check=True,
    )
    log = unharmed(text)["log"]
    assert [line for line in log.splitlines() if line.startswith("did")] == real.stdout.splitlines()


PYTHON_WRITES = """
    import io, os, shutil, sqlite3
    import numpy as np

    assert sum(len(files) for _, _, files in os.walk("data")) == 10
    open("data/../labels.txt", "w").write("new")
    assert open("labels.txt").read() == "new"
    shutil.rmtree("data/../cache")
    shutil.rmtree("data/b")
    os.rename("data/a", "data/renamed")
    assert sorted(os.listdir("data")) == ["far", "renamed"] and not os.path.exists("cache")
    open(os.environ["PWD"] + "/by_variable", "w").close()
    open({root!r} + "/data/renamed/0", "a").write("!")
    assert open("data/renamed/0").read() == "project/data/a 0!"
    np.arange(3).tofile("store/0")
    io.FileIO("data/renamed/deep/1", "w").close()
    sqlite3.connect("data/far/new.db").execute("create table t (a)")
    assert open(os.path.join(os.pardir, "bes" + "ide", "1"), "r+").write("x")
    open("../outside.txt", "w").close()
    os.chdir("data")
    open("../notes.txt", "w").close()
    assert os.path.exists({root!r} + "/notes.txt")
"""


def test_what_python_writes_stays_in_the_run(unharmed, project, way, release):
    notes = unharmed(PYTHON_WRITES.format(root=str(project)))["notes"]
    assert any("`data`" in note and "linked" in note for note in notes) == (way == "mirror")


def test_linked_folders_removed_in_turn(unharmed, project, monkeypatch):
    """The file system gives each copy the inode of the one before."""
    monkeypatch.setenv("MSLS_ISOLATION", "mirror")
    write_files(project, {f"runs/{n}/log": "" for n in range(30)})
    unharmed("import shutil\nfor n in range(30):\n    shutil.rmtree(f'runs/{n}')")


def test_a_data_set_beyond_the_real_budget(verify, project, way):
    for label in range(25):
        (project / f"data/{label}").mkdir(parents=True)
        for number in range(1000):
            (project / f"data/{label}/{number}").touch()
    text = """
        import os, shutil
        assert sum(len(files) for _, _, files in os.walk("data")) == 25_000
        shutil.rmtree("data/24")
        os.rename("data/23", "data/24")
        assert len(os.listdir("data")) == 24 and len(os.listdir("data/24")) == 1000
    """
    assert verify(text)["status"] == "passed"
    assert [len(os.listdir(folder)) for folder in (project / "data").iterdir()] == [1000] * 25


MINDSPORE_WRITES = """
    import os
    import mindspore.dataset as ds
    from mindspore.mindrecord import FileWriter

    def record(writer, count):
        writer.write_raw_data([{{"label": n}} for n in range(count)])
        writer.commit()

    for path in ("data/new.mindrecord", "data/b/../../new.mindrecord", {root!r} + "/store/new"):
        writer = FileWriter(path, overwrite=True)
        writer.add_schema({{"label": {{"type": "int32"}}}})
        record(writer, 3)
        assert ds.MindDataset(path).get_dataset_size() == 3
    ds.NumpySlicesDataset(np.arange(4, dtype=np.int32)).save("data/a/saved.mindrecord")
    assert ds.MindDataset("data/a/saved.mindrecord").get_dataset_size() == 4
    net = nn.Dense(2, 2)
    for path in ("data/a/best.ckpt", {root!r} + "/near/best.ckpt"):
        ms.save_checkpoint(net, path)
        assert len(ms.load_checkpoint(path)) == 2
    ms.export(net, ops.ones((1, 2), ms.float32), file_name="data/far/net", file_format="MINDIR")
    assert os.path.getsize("data/far/net.mindir")
    # On 2.0 its process would run this script again.
    if ms.__version__ != "2.0.0":
        with ms.SummaryRecord({root!r} + "/data/a/deep") as summary:
            summary.add_value("scalar", "loss", Tensor(1.0))
            summary.record(1)
        assert len(os.listdir("data/a/deep")) > 3
    ms.set_context(mode=0, save_graphs=True, save_graphs_path={root!r} + "/cache")
    ms.set_context(enable_compile_cache=True, compile_cache_path="store/sub")
    nn.Dense(2, 3)(ops.ones((1, 2), ms.float32))
    assert len(os.listdir("cache")) > 3
"""


def test_what_mindspore_writes_stays_in_the_run(unharmed, project, way, release):
    write_files(project, {"data/a/best.ckpt": "a week of training", "data/new.mindrecord": "old"})
    unharmed(code(MINDSPORE_WRITES.format(root=str(project))))


def test_appending_to_a_mindrecord(unharmed, project, way):
    text = """
        from mindspore.mindrecord import FileReader, FileWriter
        writer = {}
        writer.write_raw_data([{{"label": 1}}])
        writer.commit()
        assert FileReader("data/old").len() == {}
    """
    first = 'FileWriter("data/old"); writer.add_schema({"label": {"type": "int32"}})'
    write_files(project, {"net.py": text.format(first, 1)})
    subprocess.run([environment_python("mindspore-2.10"), "net.py"], cwd=project, check=True)
    unharmed(text.format('FileWriter.open_for_append("data/old")', 2))


CHILD = """
    import subprocess
    line = "echo new > data/a/0; echo new > data/made; rm {root}/labels.txt store/0 data/../cache/1"
    subprocess.run(line, shell=True, check=True)
    assert open("data/a/0").read() == open("data/made").read() == "new\\n"
"""
UNNAMED_BY_A_CHILD = """
    import subprocess
    subprocess.run("for f in da*/a/[01]; do echo new > $f; done", shell=True, check=True)
"""


def test_an_overlay_holds_any_program(unharmed, project):
    require_namespaces()
    assert unharmed(CHILD.format(root=project))["notes"] == []
    unharmed(UNNAMED_BY_A_CHILD)


def test_without_an_overlay_a_program_gets_a_whole_copy(unharmed, project, monkeypatch):
    monkeypatch.setenv("MSLS_ISOLATION", "mirror")
    monkeypatch.setattr(protection, "_COPIED_FOR_OTHER_WRITERS", (1000, 1 << 20))
    write_files(project, {".git/index": "index"})
    assert unharmed(CHILD.format(root=project))["notes"] == []
    unharmed(UNNAMED_BY_A_CHILD)
    unharmed("from os import system\nassert system('for f in .g*/* da*/a/0; do : > $f; done') == 0")


def test_landlock_makes_read_only_what_is_too_large(unharmed, project, monkeypatch):
    monkeypatch.setenv("MSLS_ISOLATION", "landlock")
    if ctypes.CDLL(None).syscall(444, None, 0, 1) < 2:
        pytest.skip("this kernel has no Landlock")
    assert "could read it but not change it" in unharmed(CHILD.format(root=project))["notes"][0]
    result = unharmed(UNNAMED_BY_A_CHILD, status="unavailable")
    assert ("read-only" in result["reason"], result["findings"]) == (True, [])


def test_what_nothing_can_protect_needs_consent_first(unharmed, project, tmp_path_factory):
    folder = tmp_path_factory.mktemp("container")
    python = launcher(folder, f"{sys.executable} {DATA}/isolation/old_container.py")
    text = CHILD.format(root=project) + f"    open({str(folder / 'ran')!r}, 'w')\n"
    first = f"open({str(folder / 'ran')!r}, 'w'); import subprocess"
    result = unharmed(text.replace("import subprocess", first), status="unavailable", python=python)
    assert all(word in result["reason"] for word in ("`data`", "net.py:3", "--allow-unprotected"))
    assert not (folder / "ran").exists()
    assert "As agreed" in unharmed(text, "--allow-unprotected", python=python)["notes"][0]
    assert (folder / "ran").exists()
    unforeseen = "from os import system\nsystem('for f in da*/a/0; do : > $f; done')\n"
    assert "--allow-unp" in unharmed(unforeseen, status="unavailable", python=python)["reason"]
    unharmed(PYTHON_WRITES.format(root=str(project)), python=python)


def test_a_user_who_is_not_root_gets_an_overlay(unharmed, project, tmp_path_factory, monkeypatch):
    require_namespaces()
    monkeypatch.setenv("MSLS_ISOLATION", "overlay")
    python = launcher(tmp_path_factory.mktemp("user"), NOT_ROOT)
    unharmed(PYTHON_WRITES.format(root=str(project)), python=python)
    unharmed(UNNAMED_BY_A_CHILD, python=python)
    (project / "labels.txt").chmod(0o444)
    text = "import os\nassert os.getuid() == 1000\nopen('labels.txt', 'w')  # here\n"
    result = unharmed(text, status="failed", python=python)
    assert found(result) == [("MS901", "error", marked_line(text))]
    assert "Permission denied: 'labels.txt'" in result["findings"][0]["message"]


@pytest.mark.parametrize("user", ["", NOT_ROOT])
def test_a_mount_inside_the_project(unharmed, project, tmp_path, tmp_path_factory, user):
    require_namespaces()
    (project / "mounted").mkdir()
    mount = f'mount --bind {tmp_path}/disk/store {project}/mounted && exec {user} "$@"'
    python = launcher(tmp_path_factory.mktemp("mount"), f"unshare -Urm sh -c '{mount}' -")
    text = f"""
        import os, shutil
        assert open("mounted/sub/0").read() == "disk/store/sub 0"
        shutil.rmtree("mounted/sub")
        open("{project}/mounted/0", "w").write("new")
        assert open("mounted/0").read() == "new" and len(os.listdir("mounted")) == 3
    """
    unharmed(text, python=python)


def test_a_project_that_holds_the_temporary_folder(verify, project, tmp_path, way):
    write_files(project, {"tmp/kept": "kept", "msls.toml": ""})
    python = launcher(tmp_path, f"env TMPDIR={project}/tmp")
    result = verify("import os\nos.remove('tmp/kept')\nlist(os.walk('.'))\n", python=python)
    assert result["status"] == "passed", result
    assert (project / "tmp/kept").read_text() == "kept"


def test_clearing_up_goes_through_no_link_and_no_mount(tmp_path):
    require_namespaces()
    write_files(tmp_path, {"real/kept": "kept", "scratch/locked/file": "", "scratch/mount/x": ""})
    (tmp_path / "scratch/link").symlink_to(tmp_path / "real")
    os.link(tmp_path / "real/kept", tmp_path / "scratch/hard")
    (tmp_path / "scratch/locked").chmod(0)
    before = state(tmp_path / "real")
    remove = "from msls.verify.runner.mirror import remove_tree; remove_tree('scratch')"
    line = f'mount --bind real scratch/mount && "{sys.executable}" -c "{remove}"'
    subprocess.run(["unshare", "-Urm", "sh", "-c", line], cwd=tmp_path, check=True)
    assert os.listdir(tmp_path / "scratch") == ["mount"]
    remove_tree(str(tmp_path / "scratch"))
    assert (state(tmp_path / "real"), os.listdir(tmp_path)) == (before, ["real"])


def test_an_unknown_way_is_refused(project, monkeypatch):
    monkeypatch.setenv("MSLS_ISOLATION", "none")
    write_files(project, {"net.py": ""})
    python = environment_python("mindspore-2.10")
    done = run_here("--verify", "net.py", "--python", python, cwd=project)
    assert (done.returncode, "overlay, landlock, mirror" in done.stderr) == (2, True)

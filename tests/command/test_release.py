"""Which MindSpore release is assumed. None of the Pythons here can run: msls only reads."""

import os
import re

import pytest

from msls.knowledge.release import GUESSED
from real_mindspore import RELEASES
from support import check_here, environment_python, run_here, write_files


@pytest.fixture
def project(tmp_path, monkeypatch):
    """In a world that has no Python."""
    for name in ("VIRTUAL_ENV", "CONDA_PREFIX", "PYENV_VERSION"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PATH", str(tmp_path / "nothing"))
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    write_files(tmp_path / "project", {"msls.toml": "", "net.py": "import mindspore"})
    return tmp_path / "project"


def install(prefix, release, distribution="mindspore", is_venv=True):
    files = {"bin/python3.9": "", **({"pyvenv.cfg": "home = /nowhere"} if is_venv else {})}
    if release:
        files[f"lib/python3.9/site-packages/{distribution}-{release}.dist-info/METADATA"] = ""
    write_files(prefix, files)
    (prefix / "bin/python3.9").chmod(0o755)
    (prefix / "bin/python").symlink_to("python3.9")
    return prefix


def assumed(*options, cwd):
    done = run_here("--check", *options, cwd=cwd)
    return re.search(r"Assumed MindSpore (\S+) \((.*)\)\.", done.stdout + done.stderr).groups()


def test_each_source_yields_to_those_before_it(project, tmp_path, monkeypatch):
    release, reason = assumed(cwd=project)
    assert release == GUESSED.label and "--mindspore-version" in reason

    write_files(project, {"requirements.txt": "mindspore==2.1.0"})
    assert assumed(cwd=project) == ("2.1.0", "pinned in requirements.txt")

    monkeypatch.setenv("PATH", str(install(tmp_path / "path", "2.2.14", is_venv=False) / "bin"))
    assert assumed(cwd=project) == ("2.2.14", f"installed for {tmp_path}/path/bin/python")

    install(project / ".venv", "2.3.1")
    assert assumed(cwd=project)[0] == "2.3.1"

    monkeypatch.setenv("CONDA_PREFIX", str(install(tmp_path / "conda", "2.4.10", is_venv=False)))
    assert assumed(cwd=project)[0] == "2.4.10"

    monkeypatch.setenv("VIRTUAL_ENV", str(install(tmp_path / "venv", "2.5.0")))
    assert assumed(cwd=project)[0] == "2.5.0"

    install(tmp_path / "set", "2.6.0rc1")
    write_files(project, {"msls.toml": 'python = "../set"'})
    assert assumed(cwd=project)[0] == "2.6.0rc1"

    given = install(tmp_path / "given", "2.7.0") / "bin/python"
    assert assumed("--python", given, cwd=project)[0] == "2.7.0"
    assert assumed("--python", given, "--mindspore-version", "2.8", cwd=project)[0] == "2.8"


def test_pre_commit_s_own_environment_is_passed_over(project, tmp_path, monkeypatch):
    hook, users = install(tmp_path / "hook", None), install(tmp_path / "users", "2.3.1")
    monkeypatch.setenv("VIRTUAL_ENV", str(hook))
    monkeypatch.setenv("PATH", f"{hook}/bin{os.pathsep}{users}/bin")
    assert assumed(cwd=project)[0] == "2.3.1"


def test_a_chosen_python_without_mindspore_is_not_replaced(project, tmp_path, monkeypatch):
    monkeypatch.setenv("VIRTUAL_ENV", str(install(tmp_path / "venv", "2.5.0")))
    assert "a guess" in assumed("--python", install(tmp_path / "bare", None), cwd=project)[1]


@pytest.mark.parametrize(
    ("distribution", "release"),
    [("mindspore_ascend", "1.10.1"), ("mindspore_gpu", "1.9.0"), ("mindspore_lite", None)],
)
def test_distributions_of_other_names(project, distribution, release):
    install(project / ".venv", release or "2.3.1", distribution)
    assert assumed(cwd=project)[0] == (release or GUESSED.label)


def test_a_pyenv_shim_leads_to_the_project_s_version(project, tmp_path, monkeypatch):
    install(tmp_path / "pyenv/versions/3.9.1", "2.3.1", is_venv=False)
    write_files(tmp_path, {"pyenv/shims/python": "", "project/.python-version": "3.9.1\n"})
    monkeypatch.setenv("PATH", str(tmp_path / "pyenv/shims"))
    assert assumed(cwd=project)[0] == "2.3.1"


def test_an_install_for_the_user(project, tmp_path, monkeypatch):
    install(tmp_path / "home/.local", "2.3.1", is_venv=False)
    monkeypatch.setenv("PATH", str(install(tmp_path / "usr", "2.0.0", is_venv=False) / "bin"))
    assert assumed(cwd=project)[0] == "2.3.1"


@pytest.mark.parametrize("release", RELEASES)
def test_a_real_installation(project, release):
    python = environment_python(f"mindspore-{release}")
    assert assumed("--python", python, cwd=project) == (f"{release}.0", f"installed for {python}")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("requirements.txt", b"numpy\r\nMindSpore == 2.3.1 ; python_version < '3.12'\r\n"),
        ("requirements.txt", "mindspore==2.3.1\r\n".encode("utf-16")),
        ("requirements.txt", b"# mindspore==2.0.0\nmindspore-lite==2.2.0\nmindspore~=2.3.1"),
        (
            "requirements.txt",
            b"https://example.invalid/mindspore-2.3.1-cp39-cp39-linux_aarch64.whl",
        ),
        ("requirements/ascend.txt", b"mindspore-ascend==2.3.1"),
        ("pyproject.toml", b'[project]\ndependencies = ["numpy", "mindspore==2.3.1"]'),
        ("pyproject.toml", b'[tool.poetry.dependencies]\nmindspore = "2.3.1"'),
        ("setup.py", b"setup(install_requires=['mindspore==2.3.1'])"),
        ("environment.yml", b"dependencies:\n  - mindspore=2.3.1\n"),
        ("environment.yml", b"dependencies:\n  - mindspore 2.3.1\n"),
        ("environment.yml", b"dependencies:\n- mindspore::mindspore 2.3.1 py39_0  # NPU\n"),
        ("environment.yml", b"dependencies:\n- mindspore=2.3.1=py39_0\n"),
        ("environment.yml", b"dependencies:\n- pip:\n  - mindspore==2.3.1\n"),
        ("requirements.txt", b"mindspore (==2.3.1)"),
        ("requirements.txt", b"mindspore-dev==2.3.1"),
        ("requirements.txt", b"mindspore[a, b]>=2,==2.3.1 \\\n  --hash=sha256:00"),
        ("requirements.txt", "# 深度学习框架\nmindspore==2.3.1".encode("gbk")),
        ("requirements.txt", "mindspore==2.3.1".encode("utf-8-sig")),
        ("pyproject.toml", b'[tool.poetry.dependencies]\nmindspore = {version = "2.3.1"}'),
        ("pyproject.toml", b'[tool.poetry.dependencies.mindspore]\nversion = "==2.3.1"'),
        ("pyproject.toml", b'[tool.poetry.dependencies]\nmindspore = [{version = "2.3.1"}]'),
        ("setup.cfg", b"[options]\ninstall_requires =\n    mindspore==2.3.1"),
    ],
)
def test_forms_of_a_pin(project, name, content):
    write_files(project, {name: content})
    assert assumed(cwd=project) == ("2.3.1", f"pinned in {name}")


@pytest.mark.parametrize(
    ("pin", "release"),
    [("mindspore==2.3.*", "2.3"), ("mindspore-dev==2.5.0.dev20250119", "2.5.0.dev20250119")],
)
def test_a_pin_of_a_series_or_of_a_nightly_build(project, pin, release):
    write_files(project, {"requirements.txt": pin})
    assert assumed(cwd=project)[0] == release


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("requirements.txt", "mindspore"),
        ("requirements.txt", "mindspore>=2.3"),
        ("requirements.txt", "mindspore!=2.3.1"),
        ("requirements.txt", "mindspore==2.3.1.x.y"),
        ("pyproject.toml", '[tool.poetry.dependencies]\nmindspore = {version = "^2.3.1"}'),
        ("pyproject.toml", '[project]\nversion = "1.0.0"\ndescription = "For MindSpore 2.3.1"'),
        ("setup.py", '"""\nMindSpore 2.3.1 and later are supported.\n"""'),
    ],
)
def test_a_range_or_a_mention_is_no_pin(project, name, content):
    write_files(project, {name: content})
    assert "a guess" in assumed(cwd=project)[1]


def test_on_a_guess_what_depends_on_the_release_is_information(project):
    source = """
        from mindspore import ops

        op = ops.Custom("./add.jl:Add:add", lambda s: s, lambda t: t, "julia")
    """
    write_files(project, {"net.py": source})
    (guessed,), (known,) = (check_here(cwd=project, release=r) for r in (None, GUESSED.label))
    assert (guessed["severity"], known["severity"]) == ("information", "error")
    assert "the assumed release" in guessed["message"]

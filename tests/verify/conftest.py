import json

import pytest

from msls.cli import verify as command
from msls.verify.host.session import Sessions
from support import environment_python, run_here, write_files
from verify.sshd import running_sshd

_EXIT_STATUS = {"passed": 0, "failed": 1, "crashed": 1, "timeout": 1, "unavailable": 2}


class _LastingSessions(Sessions):
    def close(self):
        """The command closes its sessions when it is done. The next test wants them warm."""


@pytest.fixture(scope="session")
def warm_sessions():
    sessions = _LastingSessions()
    yield sessions
    Sessions.close(sessions)


@pytest.fixture(scope="session")
def ssh_config(tmp_path_factory):
    with running_sshd(tmp_path_factory.mktemp("ssh")) as config:
        yield config


@pytest.fixture(params=["2.10", "2.0"])
def release(request):
    """A test that takes this runs on both releases; the others run on the newest."""
    return request.param


@pytest.fixture
def project(tmp_path):
    (tmp_path / "project").mkdir()
    return tmp_path / "project"


@pytest.fixture
def verify(request, project, warm_sessions, monkeypatch):
    """`verify(text or files, target, *options)` gives the JSON of `msls --verify`."""
    # Only two stay warm, and a Python of one test must not take the place of a release's.
    own_sessions = _LastingSessions()
    release = request.getfixturevalue("release") if "release" in request.fixturenames else "2.10"

    def run(files, target="net.py", *options, python=None):
        write_files(project, {"net.py": files} if isinstance(files, str) else files)
        sessions = own_sessions if python else warm_sessions
        monkeypatch.setattr(command, "Sessions", lambda: sessions)
        python = python or environment_python(f"mindspore-{release}")
        arguments = ("--verify", target, "--python", python, "--format", "json", *options)
        done = run_here(*arguments, cwd=project)
        assert done.stdout, done.stderr
        result = json.loads(done.stdout)
        assert done.returncode == _EXIT_STATUS[result["status"]]
        return result

    yield run
    Sessions.close(own_sessions)

"""Runs scripts on real MindSpore. Each release is imported once, and forked for each script."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from support import DATA, environment_python

RELEASES = ("2.0", "2.10")
OK = "ok"

_FORK_SERVER = Path(__file__).parent / "real" / "fork_server.py"


class RealMindSpore:
    def __init__(self, scratch):
        self._scratch = scratch
        self._servers = {}

    def run(self, script, release, mode=None):
        """Run `script` in its folder. `mode` is "graph" or "pynative", to be set beforehand."""
        if "shift.so" in script.read_text("utf-8"):
            shutil.copy(self._kernel(), script.parent)
        if release not in self._servers:
            self._servers[release] = self._start(release)
        server = self._servers[release]
        print(json.dumps([str(script), mode]), file=server.stdin, flush=True)
        answer = server.stdout.readline()
        assert answer, (self._scratch / f"{release}.log").read_text("utf-8", "replace")
        return json.loads(answer)

    def _start(self, release):
        python = environment_python(f"mindspore-{release}")
        with open(self._scratch / f"{release}.log", "wb") as log:
            return subprocess.Popen(
                [python, _FORK_SERVER],
                cwd=self._scratch,
                env={name: value for name, value in os.environ.items() if name != "PYTHONPATH"},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                encoding="utf-8",
            )

    def _kernel(self):
        library = self._scratch / "shift.so"
        if not library.exists():
            compiler = shutil.which("g++") or pytest.skip("no g++ to build the example kernel")
            # MindSpore's wheels are built with the old string ABI.
            flags = ["-shared", "-fPIC", "-D_GLIBCXX_USE_CXX11_ABI=0"]
            subprocess.run([compiler, *flags, DATA / "kernels/shift.cc", "-o", library], check=True)
        return library

    def close(self):
        for server in self._servers.values():
            server.communicate()

"""What a repeated check of a small Cell costs in the editor, against a cold import of MindSpore.

    python scripts/benchmarks/verify.py PYTHON_WITH_MINDSPORE [--rounds N]

A real server over stdio runs the check on the CPU, after an unsaved edit each time. The two are
timed in turn, so that a busy machine slows both.
"""

from __future__ import annotations

import argparse
import importlib
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
_CELL = """\
import mindspore as ms
from mindspore import nn, ops


class Net(nn.Cell):
    def __init__(self):
        super().__init__()
        self.conv = nn.Conv2d(1, 4, 3)
        self.head = nn.Dense(4 * 8 * 8, 10)

    def construct(self, x):
        maps = ops.relu(self.conv(x)) * {edit}
        return self.head(maps.reshape(x.shape[0], -1))


Net()(ops.ones((2, 1, 8, 8), ms.float32))
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", type=lambda name: str(Path(name).absolute()))
    parser.add_argument("--rounds", type=int, default=7)
    options = parser.parse_args()
    sys.path.insert(0, str(ROOT / "tests"))
    start_editor = importlib.import_module("lsp.client").Editor
    settings = {"python": options.python, "deviceTarget": "CPU", "mindsporeVersion": None}
    checks, imports = [], []
    with tempfile.TemporaryDirectory() as folder:
        variables = {"PYTHONPATH": str(ROOT / "server"), "MSLS_CACHE_DIR": f"{folder}/.cache"}
        Path(folder, "net.py").touch()
        with start_editor(folder, settings=settings, env=variables) as editor:
            editor.open("net.py", "")
            for edit in range(options.rounds + 1):
                editor.change("net.py", _CELL.format(edit=edit + 2))
                editor.diagnostics("net.py")
                started = time.perf_counter()
                request = {"uri": editor.uri("net.py"), "name": "Net"}
                result = editor.execute("msls.server.verify", request)
                checks.append(time.perf_counter() - started)
                if not result or result["status"] != "passed":
                    sys.exit(f"the check did not pass: {editor.messages('window/showMessage')}")
                started = time.perf_counter()
                subprocess.run([options.python, "-c", "import mindspore"], check=True, cwd=folder)
                imports.append(time.perf_counter() - started)
    repeated, cold = statistics.median(checks[1:]), statistics.median(imports[1:])
    print(f"MindSpore {result['mindspore']} on {result['device']}, median of {options.rounds}")
    print(f"first check      {checks[0]:6.2f} s")
    print(f"repeated check   {repeated:6.2f} s")
    print(f"import mindspore {cold:6.2f} s")
    print(f"ratio            {repeated / cold:6.2f}")


if __name__ == "__main__":
    main()

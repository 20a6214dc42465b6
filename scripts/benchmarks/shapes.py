"""`msls --shapes` on mindcv's resnet50, against importing MindSpore and running it once.

    pip install --no-deps --no-compile --target /tmp/corpus mindcv==0.3.0
    python scripts/benchmarks/shapes.py /tmp/corpus PYTHON_WITH_MINDSPORE

That Python also needs tqdm and PyYAML, which mindcv imports. The two take turns, and each figure is
the best of `--repeats`.
"""

from __future__ import annotations

import argparse
import json
import os
import resource
import subprocess
import sys
import time
from pathlib import Path

SERVER = Path(__file__).resolve().parents[2] / "server"
SHAPES = (
    *("-m", "msls", "--shapes", "mindcv/models/resnet.py::resnet50", "--input", "1,3,224,224"),
    *("--mindspore-version", "2.10", "--format", "json", "--no-cache"),
)
REAL_RUN = """
import json, mindspore, numpy
from mindcv.models.resnet import resnet50
output = resnet50()(mindspore.Tensor(numpy.zeros((1, 3, 224, 224), "float32")))
print(json.dumps({"output": output.asnumpy().shape}))
"""


def cost(command: list[str], folder: Path, path: str) -> tuple[float, float]:
    """Elapsed and CPU seconds. The command must arrive at the right shape."""
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    environment = {**os.environ, "PYTHONPATH": path, "PYTHONDONTWRITEBYTECODE": ""}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    elapsed, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode or json.loads(done.stdout[done.stdout.index("{") :])["output"] != [1, 1000]:
        raise SystemExit(done.stderr or done.stdout)
    return elapsed, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path, help="the folder that holds the mindcv package")
    parser.add_argument("python", help="an interpreter with MindSpore")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    commands = {
        "msls --shapes": ([sys.executable, *SHAPES], str(SERVER)),
        "import and run": ([options.python, "-c", REAL_RUN], os.environ.get("PYTHONPATH", "")),
    }
    costs: dict[str, list[tuple[float, float]]] = {name: [] for name in commands}
    for _ in range(options.repeats):
        for name, (command, path) in commands.items():
            costs[name].append(cost(command, options.corpus, path))
    best = {name: [min(column) for column in zip(*rows)] for name, rows in costs.items()}
    for name, (elapsed, cpu) in best.items():
        print(f"{name:15} {elapsed:6.2f} s elapsed {cpu:6.2f} s of CPU")
    elapsed, cpu = (ours / theirs for ours, theirs in zip(*best.values()))
    print(f"{'ratio':15} {elapsed:6.2f}   elapsed {cpu:6.2f}   of CPU")


if __name__ == "__main__":
    main()

"""Record which forms (scalar, tuple, list, nested) each built-in argument refuses.

    PYTHON_WITH_MINDSPORE scripts/measure_argument_forms.py

Each line of `argument_forms.txt` is run with each form, in graph and in PyNative mode. The
outcomes for this release replace its earlier ones in `knowledge/tables/argument-forms.json`.
"""

from __future__ import annotations

import ast
import json
import os
import runpy
import signal
import tempfile
from pathlib import Path
from typing import Any

import mindspore

HERE = Path(__file__).parent
TABLE = HERE.parent / "server/msls/knowledge/tables/argument-forms.json"
RELEASE = ".".join(mindspore.__version__.split(".")[:2])
SLOT = "SLOT"
SCRIPT = """
import mindspore as ms, numpy as np
from mindspore import nn, ops
ms.set_context(mode={mode})
v, m, s, x, y = (ms.Tensor(np.ones(shape, np.float32))
                 for shape in (4, (4, 4), (1, 4, 4), (1, 4, 4, 4), (1, 4, 4, 4, 4)))
w, u = ms.Tensor(np.ones((4, 4, 1, 1), np.float32)), ms.Tensor(np.ones((4, 1), np.float32))
i = ms.Tensor(np.zeros(2, np.int32))
class Probe(nn.Cell):
    def __init__(self):
        super().__init__()
        self.made = {made}
    def construct(self, v, m, s, x, y, w, u, i):
        return {call}
out = Probe()(v, m, s, x, y, w, u, i)
(out[0] if isinstance(out, (tuple, list)) else out).asnumpy()
"""


def forms_of(samples: tuple[Any, ...]) -> dict[str, object]:
    """Each sample is right in its value and its length, so that only its form can be wrong."""
    forms: dict[str, object] = {}
    for sample in samples:
        if not isinstance(sample, tuple):
            forms["scalar"] = sample
        elif isinstance(sample[0], tuple):
            forms["nested tuple"] = sample
            forms["nested list"] = [list(row) for row in sample]
            forms["tuple of lists"] = tuple(list(row) for row in sample)
        elif "tuple" in forms:
            forms[f"tuple of {len(sample)}"] = sample
        else:
            forms["tuple"] = sample
            forms["list"] = list(sample)
    return forms


def split_template(template: str) -> tuple[str, str, str, str | int]:
    """What `__init__` makes, what `construct` calls, the API, and where the slot is."""
    call = ast.parse(template, mode="eval").body
    assert isinstance(call, ast.Call)
    made, called, owner = "None", template, call
    api = ast.unparse(call.func)
    if isinstance(call.func, ast.Call):
        made = ast.unparse(call.func)
        called = "self.made" + ast.unparse(call)[len(made) :]
        owner = call.func if SLOT in made else call
        api = ast.unparse(call.func.func) + ("" if SLOT in made else ".__call__")
    elif not api.startswith(("ops.", "nn.", "ms.")):
        api = "Tensor." + api.partition(".")[2]
    places: dict[str | int, ast.expr] = dict(enumerate(owner.args))
    places.update({keyword.arg or "": keyword.value for keyword in owner.keywords})
    place = next(where for where, value in places.items() if ast.unparse(value) == SLOT)
    return made, called, "mindspore." + api.removeprefix("ms."), place


def runs(script: str) -> bool | None:
    """None where the failure says nothing of the argument, such as a missing kernel."""
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "probe.py").write_text(script, encoding="utf-8")
        pid = os.fork()
        if pid == 0:
            os.chdir(scratch)
            for descriptor in (1, 2):
                os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
            signal.alarm(60)
            try:
                runpy.run_path(os.path.join(scratch, "probe.py"))
            except Exception as error:
                about_device = ("unsupported op", "unregistered", "kernel select", "cpu")
                os._exit(2 if any(word in str(error).lower()[:400] for word in about_device) else 1)
            os._exit(0)
        return {0: True, 1: False}.get(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))


def measure(made: str, called: str, forms: dict[str, object]) -> dict[str, str] | None:
    """For each form, the modes that refuse it. None unless some form runs in both."""
    refusals = dict.fromkeys(forms, "")
    for form, sample in forms.items():
        for mode, letter in ((0, "G"), (1, "P")):
            script = SCRIPT.format(mode=mode, made=made, call=called).replace(SLOT, repr(sample))
            if runs(script) is False:
                refusals[form] += letter
    return refusals if "" in refusals.values() else None


def main() -> None:
    measured = {}
    for line in (HERE / "argument_forms.txt").read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            template, samples = line.split("  <-  ")
            made, called, api, place = split_template(template.strip())
            forms = forms_of(ast.literal_eval(f"({samples},)"))
            measured[f"{api} {place}"] = measure(made, called, forms)

    table = json.loads(TABLE.read_text(encoding="utf-8")) if TABLE.exists() else {}
    rows = []
    for key, refusals in measured.items():
        releases = {r: known for r, known in table.get(key, {}).items() if r != RELEASE}
        if refusals is not None:
            releases[RELEASE] = refusals
        rows.append(f'"{key}":{json.dumps(dict(sorted(releases.items())), separators=(",", ":"))}')
    TABLE.write_text("{\n" + ",\n".join(rows) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main()

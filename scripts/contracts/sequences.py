"""Probes the arguments of `sequences.txt` as a scalar, a tuple, a list and nested, in both modes.

Unlike the other probes, these also find what only graph mode refuses.
"""

from __future__ import annotations

import ast
import itertools
import runpy
from functools import cache
from pathlib import Path
from typing import Any

from subjects import drain

_numbers = itertools.count()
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
    # The compiler reads the source, and remembers it by its file's name.
    path = Path(f"sequence{next(_numbers)}.py").resolve()
    path.write_text(script, encoding="utf-8")
    try:
        runpy.run_path(str(path))
    except Exception as error:
        drain()
        about_device = ("unsupported op", "unregistered", "kernel select", "cpu")
        return None if any(word in str(error).lower()[:400] for word in about_device) else False
    return True


@cache
def templates() -> dict[str, tuple[str, str, dict[str, object]]]:
    """By the API and the place of its argument."""
    found = {}
    for line in Path(__file__).with_suffix(".txt").read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            template, samples = line.split("  <-  ")
            made, called, api, place = split_template(template.strip())
            found[f"{api} {place}"] = made, called, forms_of(ast.literal_eval(f"({samples},)"))
    return found


def refusals_of(key: str) -> dict[str, str] | None:
    """For each form, the modes that refuse it. None unless some form runs in both."""
    made, called, forms = templates()[key]
    refusals = dict.fromkeys(forms, "")
    for form, sample in forms.items():
        for mode, letter in ((0, "G"), (1, "P")):
            script = SCRIPT.format(mode=mode, made=made, call=called).replace(SLOT, repr(sample))
            if runs(script) is False:
                refusals[form] += letter
    return refusals if "" in refusals.values() else None

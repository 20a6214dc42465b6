"""Each shape function against real MindSpore, with seeded random arguments."""

import json
import os
import random
from typing import NamedTuple

import pytest

from msls.engine.analysis import Analysis
from msls.engine.run import RecordingReader, conditions_of
from msls.interpreter.facts.python import VariableAssigned
from msls.operators import OPERATORS
from msls.project.settings import parse_settings
from msls.project.workspace import Workspace
from msls.rules.finding import Severity
from msls.values.objects import items_of
from msls.values.tensors import Tensor
from support import ROOT

SEED = int(os.environ.get("MSLS_TEST_SEED", "0"))
DRAWS = int(os.environ.get("MSLS_TEST_DRAWS", "3"))
TEMPLATES = [
    line
    for line in (ROOT / "tests/data/operator_calls.txt").read_text("utf-8").splitlines()
    if line and not line.startswith("#")
]
CASES_IN_A_RUN = 300
# They have no CPU kernel, or give no tensor.
NOT_RUN = {
    "instance_normalisation",
    "patches",
    "by_coordinates",
    "by_rows",
    "embedding_with_weight",
    "overflow_flag",
    "overflow_register",
    "reduced_over_devices",
    "spread_over_devices",
}
RUN_ONLY_ON_2_0 = {"of_each_image", "repeat_either_way"}

PRELUDE = """\
import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops
A = lambda *sizes: np.ones(sizes)
T = lambda *sizes: Tensor(np.ones(sizes, np.float32))
I = lambda *sizes: Tensor(np.ones(sizes, np.int32))
B = lambda *sizes: Tensor(np.ones(sizes, np.bool_))
P = lambda *sizes: ms.Parameter(T(*sizes))
"""
RECORDER = """\
import json
def described(value):
    if isinstance(value, (tuple, list)):
        return [described(item) for item in value]
    array = value if isinstance(value, np.ndarray) else value.asnumpy()
    return {"shape": array.shape, "dtype": str(array.dtype)}
def outcome(case):
    try:
        return described(eval(case))
    except Exception:
        return None
# Operators run in the background by default, where one case's error can surface in the next.
ms.set_context(pynative_synchronize=True)
results = [outcome(case) or outcome(case) for case in CASES]
with open("results.json", "w") as file:
    json.dump(results, file)
"""


def drawn(template, rng):
    fields = dict(zip("abcd", rng.sample(range(1, 6), 4)))
    for name in "abcd":
        fields[f"{name}2"] = fields[name] if rng.random() < 0.75 else rng.randint(1, 5)
    ranges = {
        "h w": (3, 11),
        "k k2": (1, 5),
        "s s2": (1, 3),
        "p p2": (0, 2),
        "r": (1, 2),
        "i j": (-3, 2),
    }
    for names, bounds in ranges.items():
        fields.update({name: rng.randint(*bounds) for name in names.split()})
    fields.update(y=rng.random() < 0.5, y2=rng.random() < 0.5, order=tuple(rng.sample(range(3), 3)))
    dtypes = ["float32"] * 3 + ["float16", "float64", "int32", "int64"]
    return template.format(t=rng.choice(dtypes), **fields)


class Outcome(NamedTuple):
    case: str
    real: object
    inferred: object
    errors: list
    functions: set


def run_for_real(cases, release, real_mindspore, folder):
    results = []
    for start in range(0, len(cases), CASES_IN_A_RUN):
        script = folder / "record.py"
        script.write_text(f"{PRELUDE}CASES = {cases[start : start + CASES_IN_A_RUN]!r}\n{RECORDER}")
        assert real_mindspore.run(script, release, "pynative") == "ok"
        results += json.loads((folder / "results.json").read_text())
    return results


def infer(cases, release, folder):
    """For each case: its value, its errors, and the shape functions that it went through."""
    path = folder / "cases.py"
    body = "".join(f"    result = {case}\n" for case in cases)
    path.write_text(f"{PRELUDE}def cases():\n{body}cases()\n")
    settings = parse_settings({"mindspore-version": release, "device-target": "CPU"}, folder)
    project = Workspace(settings, [folder]).project_of(path)
    source = project.files.source(path)
    reader = RecordingReader(project.files, project.resolver, project.overview)
    analysis = Analysis(source, reader, conditions_of(project))
    values, used = [], [set()]

    def assigned(fact):
        values.append(fact.value)
        used.append(set())

    def noting(function):
        return lambda op: used[-1].add(function.__name__) or function(op)

    analysis.machine.notices_variables = True
    analysis.watch(VariableAssigned, assigned)
    with pytest.MonkeyPatch.context() as patch:
        for name, function in list(OPERATORS.items()):
            patch.setitem(OPERATORS, name, noting(function))
        findings = analysis.run().findings
    assert not [finding.message.en for finding in findings if finding.code == "MS004"]
    errors = [[] for _ in cases]
    for finding in findings:
        if finding.severity is Severity.ERROR and finding.code.startswith(("MS5", "MS6")):
            line = source.lines.position(finding.span.start)[0]
            errors[line - PRELUDE.count("\n") - 1].append(finding.message.en)
    return zip(values, errors, used)


def agrees(inferred, real, fully=False):
    """Unless `fully`, whatever is not known agrees."""
    if (items := items_of(inferred)) is not None:
        pairs = zip(items, real)
        return (
            isinstance(real, list)
            and len(items) == len(real)
            and all(agrees(*pair, fully) for pair in pairs)
        )
    if not isinstance(inferred, Tensor):
        return not fully
    if isinstance(real, list) or inferred.dtype not in (None, real["dtype"]):
        return False
    if inferred.shape is None:
        return not fully and inferred.last in (None, *real["shape"][-1:])
    sizes = zip(inferred.shape, real["shape"])
    is_right = all(size == true or (size is None and not fully) for size, true in sizes)
    return is_right and len(inferred.shape) == len(real["shape"])


@pytest.mark.parametrize("release", ["2.0", "2.10"])
def test_shape_functions_agree_with_mindspore(release, real_mindspore, tmp_path):
    cases = [
        drawn(template, random.Random(f"{SEED} {draw} {template}"))
        for template in TEMPLATES
        for draw in range(DRAWS)
    ]
    real = run_for_real(cases, release, real_mindspore, tmp_path)
    outcomes = [
        Outcome(case, result, *inferred)
        for case, result, inferred in zip(cases, real, infer(cases, release, tmp_path))
    ]
    ran = [outcome for outcome in outcomes if outcome.real is not None]
    exact = [outcome for outcome in ran if agrees(outcome.inferred, outcome.real, fully=True)]
    caught = [outcome for outcome in outcomes if outcome.real is None and outcome.errors]
    print(f"{len(cases)} calls: {len(ran)} ran, {len(exact)} of them exact; {len(caught)} caught")

    assert [(o.case, o.errors) for o in ran if o.errors] == []
    assert [(o.case, o.real) for o in ran if not agrees(o.inferred, o.real)] == []
    assert len(exact) > 0.9 * len(ran)
    assert len(caught) > 0.4 * (len(cases) - len(ran))
    checked = {name for outcome in exact for name in outcome.functions}
    every = {function.__name__ for function in OPERATORS.values()}
    expected = RUN_ONLY_ON_2_0 if release == "2.0" else every - NOT_RUN - RUN_ONLY_ON_2_0
    assert expected - checked == set()

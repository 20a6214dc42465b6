"""Loops settle and calls are remembered. Work is counted in facts, and never in time."""

import random
from collections import Counter

import pytest

from msls.engine.analysis import Analysis
from msls.engine.checker import Checker
from msls.engine.run import conditions_of
from msls.interpreter.facts.api import BuiltinCalled
from msls.interpreter.python import rounds
from msls.project.workspace import Workspace
from support import SEEDS

HEAD = """
import mindspore as ms
from mindspore import nn, ops

class Block(nn.Cell):
    def __init__(self, taken, given):
        super().__init__()
        self.dense, self.act = nn.Dense(taken, given), nn.ReLU()

    def construct(self, x):
        return self.act(self.dense(x))

net, losses, seen = Block(4, 4), [], 0
x = ops.ones((2, 4), ms.float32)
"""
BODY = """
        loss = ops.relu(net(x)).sum()
        losses.append(loss)
        seen += 2
        if seen % 50 == 0:
            print(ops.abs(loss))
"""
LOOPS = {
    "flat": "if 1:\n    for step in range({rounds}):",
    "nested": "for epoch in range({rounds}):\n    for step in range({rounds}):",
    "enumerated": "if 1:\n    for step, _ in enumerate([x] * min({rounds}, 1000)):",
    "while": "if 1:\n    while seen < 2 * {rounds}:",
}


def analysed(folder, text, every_call=False):
    """How often each function of MindSpore was seen to be called, and the findings."""
    path = folder / "train.py"
    path.write_text(HEAD + text)
    workspace = Workspace({"mindspore_version": "2.10", "no_cache": True}, [folder])
    project = workspace.project_of(path)
    reader = Checker(workspace, jobs=1).runner(project).reader()
    analysis = Analysis(reader.source(path), reader, conditions_of(project))
    calls = Counter()
    analysis.watch(BuiltinCalled, lambda fact: calls.update([fact.name]))
    if every_call:
        analysis.follow_every_call()
    analysis.run_script()
    return calls, {(f.span.start, f.code, f.severity, f.message.en) for f in analysis.findings}


@pytest.mark.parametrize("kind", LOOPS)
def test_a_long_loop_is_no_more_work_than_a_short_one(tmp_path, kind):
    short, long = (
        analysed(tmp_path, LOOPS[kind].format(rounds=count) + BODY)[0] for count in (20, 10_000)
    )
    assert 0 < long["mindspore.ops.relu"] <= short["mindspore.ops.relu"]


def test_a_call_is_evaluated_again_only_if_something_differs(tmp_path):
    def evaluations(text):
        return analysed(tmp_path, text)[0]["mindspore.nn.Dense.__call__"]

    assert evaluations("net(x)\nnet(x)\nnet(x)") == 1
    assert evaluations("net(x)\nnet(ops.ones((3, 4), ms.float32))") == 2
    assert evaluations("net(x)\nnet.dense = nn.Dense(4, 5)\nnet(x)") == 2


def random_loop(draw):
    count, width = draw.choice((5, 30, 90)), draw.choice((4, 5))
    statements = [
        "x = net(x)",
        "x = ops.relu(x)",
        "losses.append(x)",
        "seen += 1",
        f"y = Block(4, {width})(ops.ones((2, 4), ms.float32))",
        f"x = Block(x.shape[1], {width})(x)",
        "x = ops.cat((x, x[:1]))",
        "net = Block(x.shape[1], 4)",
    ]
    guards = ["", "", "", "if step == 0: ", f"if step == {count // 2}: ", "if step % 7 == 3: "]
    body = [draw.choice(guards) + draw.choice(statements) for _ in range(draw.randint(1, 4))]
    after = ["Block(4, 1)(x)", "Block(5, 1)(x)", "x.reshape((2, -1))", "net(x)"]
    after += [f"ops.stack(losses).reshape(({count}, 2, 4))"]
    return "\n    ".join([f"for step in range({count}):", *body]) + "\n" + draw.choice(after)


@pytest.mark.parametrize("seed", SEEDS)
def test_short_cuts_invent_no_finding_and_the_memo_loses_none(tmp_path, monkeypatch, seed):
    draw = random.Random(seed)
    for _ in range(15):
        text = random_loop(draw)
        quick, unremembered = (analysed(tmp_path, text, each)[1] for each in (False, True))
        with monkeypatch.context() as patch:
            patch.setattr(rounds.Rounds, "is_worth_skipping", lambda *_: False)
            exact = analysed(tmp_path, text, every_call=True)[1]
        assert quick == unremembered, text
        # Past a first error, a real run goes no further.
        assert exact or not quick, text

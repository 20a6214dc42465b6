"""A layer with weights, or a Parameter, is created in `construct`.

The layer gets new random weights, which no optimizer knows and no checkpoint holds. Creating a
Parameter in a graph raises. Create both in `__init__`. Primitives and layers without weights may
be created anywhere.

Bad:

    class Classifier(nn.Cell):
        def __init__(self):
            super().__init__()

        def construct(self, x):
            return nn.Dense(2, 1)(x)

    assert len(Classifier().trainable_params()) == 2

Good:

    class Classifier(nn.Cell):
        def __init__(self):
            super().__init__()
            self.head = nn.Dense(2, 1)

        def construct(self, x):
            return self.head(x)

    assert len(Classifier().trainable_params()) == 2

Fix: Makes the layer at the end of `__init__`, if its arguments are known there. It is unsafe, as
checkpoints gain the weights.
"""

from __future__ import annotations

from itertools import count

from msls.fixes.fix import Fix, combine, replace
from msls.fixes.statements import add_after
from msls.interpreter.facts.api import BuiltinCalled
from msls.interpreter.facts.cells import CellCreated
from msls.interpreter.state.layers import builtin_name, settings_of
from msls.knowledge import behaviours
from msls.knowledge.api import CELL
from msls.knowledge.traits import NORMALISATIONS, traits_of
from msls.rules.cell._shared import has_weights
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.syntax import tree
from msls.syntax.bindings import targets_of
from msls.text.language import Text
from msls.values.objects import Function, Instance
from msls.values.plain import as_str, is_none

RULE = Rule(
    "MS355",
    "created-in-construct",
    __doc__,
    """在 `construct` 中创建了带权重的层或 Parameter。

这样的层使用新的随机权重，优化器不知道它们，checkpoint 中也没有它们。在图中创建 Parameter 会报错。
两者都应在 `__init__` 中创建。Primitive 和没有权重的层可以在任何地方创建。

Fix: 若该层的参数在 `__init__` 中已知，则改在其末尾创建。checkpoint 中会因此多出这些权重，
所以是不安全的修复。
""",
)

LAYER = Text(
    "this `{layer}` is created in `construct`, so its weights are random and never trained",
    "这个 `{layer}` 是在 `construct` 中创建的，它的权重是随机的，也不会被训练",
)
PARAMETER = Text(
    "a graph cannot create a Parameter; do it in `__init__`",
    "图中不能创建 Parameter；应在 `__init__` 中创建",
)
MOVE = Text("make it in `__init__`, as `{name}`", "在 `__init__` 中创建，命名为 `{name}`")

_REPEATING = (tree.For, tree.While, tree.Comprehension)


@RULE.on(CellCreated)
def check_layer(fact: CellCreated, report: Report) -> None:
    frame, layer = report.query.frame, fact.cell
    function, statement = frame.function, frame.statement
    if (
        function is None
        or statement is None
        or function.name != "construct"
        or not fact.call.is_written
    ):
        return
    if not (
        isinstance(frame.receiver, Instance) and frame.receiver.is_a(CELL) and has_weights(layer)
    ):
        return
    initial = (settings_of(layer) or {}).get("weight_init")
    if initial is not None and not is_none(initial) and as_str(initial) in (None, "ones", "zeros"):
        return
    index = function.index
    is_called = index.is_called(fact.call.site.node)
    targets = [] if is_called else targets_of(statement.node)
    names = [target.id for target in targets if isinstance(target, tree.Name)]
    is_kept = len(names) < len(targets) or (not names and not is_called)
    # Any use but a call may set its weights, or hand it to what keeps it.
    is_set_up = any(
        not index.is_called(read) for name in names for read in index.references.get(name, ())
    )
    if not is_kept and not is_set_up:
        # These start as the identity, and are often made on the spot on purpose.
        normalises = traits_of(builtin_name(layer)).kind in NORMALISATIONS
        severity = Severity.INFORMATION if normalises else Severity.WARNING
        report.fault(
            behaviours.ALWAYS_WRONG,
            fact.call.site,
            LAYER.format(layer=layer.class_name),
            fixes=[_moved_to_init(fact, frame.receiver, function, report)],
            at_most=severity,
        )


def _moved_to_init(
    fact: CellCreated, cell: Instance, construct: Function, report: Report
) -> Fix | None:
    """If its arguments mean the same there, and one layer is made for each call."""
    site, initialiser = fact.call.site, report.query.class_attribute(cell.mro, "__init__")
    if not isinstance(initialiser, Function) or initialiser.owner is not construct.owner:
        return None
    own, theirs = (each.node.parameters[0].name for each in (construct, initialiser))
    names = {node.id for node in tree.walk(site.node) if isinstance(node, tree.Name)} - {own}
    is_local = any(each.index.is_local(name) for each in (construct, initialiser) for name in names)
    repeats = any(isinstance(n, _REPEATING) for n in construct.index.ancestors(site.node))
    if is_local or repeats or own != theirs or initialiser.index.of_kind(tree.Return):
        return None
    stem = fact.cell.class_name.lower()
    numbered = (f"{stem}{number}" if number > 1 else stem for number in count(1))
    name = next(each for each in numbered if each not in cell.attributes)
    added = add_after(site.at(initialiser.body[-1]), f"{own}.{name} = {site.text}")
    return Fix(MOVE.format(name=f"{own}.{name}"), combine(added, replace(site, f"{own}.{name}")))


@RULE.on(BuiltinCalled, ["mindspore.Parameter"])
def check_parameter(fact: BuiltinCalled, report: Report) -> None:
    report.fault(behaviours.RAISES_IN_GRAPH, fact.call.site, PARAMETER)

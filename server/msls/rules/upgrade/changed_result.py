"""With `--upgrade-from`: a call still runs, but gives something else than it did.

`x.max(1)` and `x.min(1)` gave the values, and now give values and indices in PyNative. Dividing
integers gave integers, and now gives floats. `x.repeat(2, 1)` repeated each element along an axis,
as NumPy does, and now tiles, as PyTorch does.

Bad:

    x = Tensor([[1.0, 2.0], [4.0, 3.0], [5.0, 6.0]])
    assert len(x.max(1)) == 3

Good:

    x = Tensor([[1.0, 2.0], [4.0, 3.0], [5.0, 6.0]])
    assert len(x.max(axis=1)) == 3

Fix: Writes what means on both releases what the code meant on the old one. It is unsafe where the
new meaning may be the intended one: for a division, and for `x.max(1)[0]`.
"""

from __future__ import annotations

from collections.abc import Iterator

from msls.fixes.arguments import append_argument
from msls.fixes.fix import Fix, combine, insert, replace
from msls.fixes.upgrades.wiring import Wiring, arguments_by_name
from msls.interpreter.facts.api import BuiltinCalled
from msls.interpreter.facts.python import ModuleEvaluated
from msls.knowledge import upgrades
from msls.knowledge.api.symbols import TENSOR
from msls.knowledge.effects import Mode
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.upgrade._repeating import as_repeat_interleave
from msls.rules.upgrade._shared import changed
from msls.rules.wording import WRITE, last_name
from msls.syntax import tree
from msls.text.language import Text
from msls.values.base import Site, Value
from msls.values.plain import scalar_kind
from msls.values.tensors import Tensor

RULE = Rule(
    "MS731",
    "changed-result",
    __doc__,
    """使用 `--upgrade-from` 时：调用仍能运行，但结果与以前不同。

`x.max(1)` 和 `x.min(1)` 以前只返回值，现在在 PyNative 模式下返回值和索引。整数相除以前得到整数，
现在得到浮点数。`x.repeat(2, 1)` 以前像 NumPy 那样沿某个轴重复每个元素，现在像 PyTorch 那样平铺。

Fix: 改为在新旧版本上都保持原有含义的写法。新的含义可能正是本意时（除法，以及 `x.max(1)[0]`），
这是不安全的修复。
""",
)

PAIR = Text(
    "`{name}` with an axis by position gave the values, and now gives values and indices",
    "按位置传入轴时，`{name}` 以前只返回值，现在返回值和索引",
)
DIVISION = Text(
    "dividing integers dropped the fraction, and now gives floats",
    "整数相除以前会舍去小数部分，现在得到浮点数",
)
TILES = Text(
    "`repeat` repeated each element, as NumPy does, and now tiles, as PyTorch does",
    "`repeat` 以前像 NumPy 那样重复每个元素，现在像 PyTorch 那样平铺",
)

_METHODS = ("max", "min", "repeat")
_DIVISIONS = (
    *(f"mindspore.ops.{name}" for name in ("div", "divide", "true_divide", "Div.__call__")),
    *(f"{TENSOR}.{name}" for name in ("div", "divide", "true_divide")),
)


@RULE.on(BuiltinCalled, [f"{TENSOR}.{name}" for name in _METHODS])
def check_method(fact: BuiltinCalled, report: Report) -> None:
    call = fact.call
    if report.query.upgrade_from and isinstance(call.site.node, tree.Call):
        is_one_axis = bool(call.positional) and scalar_kind(call.positional[0]) == "int"
        _check(call.site, call.site.node, report, is_one_axis, report.context.mode, True)


@RULE.on(ModuleEvaluated)
def check_networks(fact: ModuleEvaluated, report: Report) -> None:
    """Where nothing is known of the inputs of `construct`, they are still Tensors."""
    if report.query.upgrade_from is None:
        return
    source = fact.module.source
    if not any(f".{name}(" in source.text for name in _METHODS):
        return
    mode = Mode.GRAPH if report.query.selected_mode is Mode.GRAPH else Mode.UNKNOWN
    for call in _on_tensors(source.derived(Wiring)):
        first = call.arguments[0].value if call.arguments else None
        number = first.operand if isinstance(first, tree.Unary) else first
        is_one_axis = isinstance(number, tree.Constant) and type(number.value) is int
        _check(Site(source, call), call, report, is_one_axis, mode, False)


def _on_tensors(wiring: Wiring) -> Iterator[tree.Call]:
    """The method calls in each `construct` that has nothing to do with NumPy."""
    for scope in wiring.source.index.scopes():
        if not isinstance(scope.node, tree.FunctionDef) or scope.node.name.id != "construct":
            continue
        meanings = (wiring.meaning(call.function) or "" for call in scope.calls)
        if "asnumpy" in scope.attribute_reads or any(m.startswith("numpy.") for m in meanings):
            continue
        for call in scope.calls:
            method = call.function
            if isinstance(method, tree.Attribute) and method.name in _METHODS:
                root = method.value
                while isinstance(root, (tree.Attribute, tree.Subscript)):
                    root = root.value
                is_variable = isinstance(root, tree.Name) and scope.is_local(root.id)
                is_own = isinstance(root, tree.Name) and root.id == scope.first_parameter
                if (is_variable and not is_own) or isinstance(root, (tree.Call, tree.Binary)):
                    yield call


def _check(
    site: Site, call: tree.Call, report: Report, is_one_axis: bool, mode: Mode, is_tensor: bool
) -> None:
    if not isinstance(call.function, tree.Attribute):
        return
    if call.function.name == "repeat":
        given = arguments_by_name(call, "repeats", "axis")
        axis = given and given.get("axis")
        if given and not (axis and axis.keyword):
            fix = as_repeat_interleave(site, is_tensor)
            changed(report, upgrades.REPEAT_OF_ELEMENTS, site, TILES, [fix], mode)
    elif is_one_axis and call.function.name in _METHODS:
        _check_pair(site, call, call.function.name, report, mode)


def _check_pair(site: Site, call: tree.Call, name: str, report: Report, mode: Mode) -> None:
    given = arguments_by_name(call, "axis", "keepdims")
    if not given or any(each.keyword for each in given.values()):
        return
    parent = site.source.derived(Wiring).parent(call)
    is_unpacked = isinstance(parent, tree.Assign) and isinstance(parent.targets[0], tree.Display)
    if is_unpacked or getattr(parent, "name", "") in ("values", "indices"):
        return
    index = parent.index if isinstance(parent, tree.Subscript) else None
    may_mean_pair = isinstance(index, tree.Constant) and index.value in (0, 1)
    change = combine(*(insert(site.source, each.start, f"{key}=") for key, each in given.items()))
    fix = Fix(WRITE.format(text=f"axis={site.at(given['axis']).text}"), change, not may_mean_pair)
    changed(report, upgrades.MAX_ALONG_AN_AXIS, site, PAIR.format(name=name), [fix], mode)


@RULE.on(BuiltinCalled, _DIVISIONS)
def check_division(fact: BuiltinCalled, report: Report) -> None:
    call = fact.call
    if report.query.upgrade_from is None or call.keywords:
        return
    receivers = [fact.receiver] if isinstance(fact.receiver, Tensor) else []
    operands = [*receivers, *call.positional]
    if len(operands) == 2 and all(map(_is_integer, operands)):
        fix = _truncating(call.site, is_method=bool(receivers), report=report)
        changed(report, upgrades.DIVISION_OF_INTEGERS, call.site, DIVISION, [fix])


def _is_integer(value: Value) -> bool:
    return (
        "int" in (value.dtype or "") if isinstance(value, Tensor) else scalar_kind(value) == "int"
    )


def _truncating(site: Site, is_method: bool, report: Report) -> Fix | None:
    node, div = site.node, report.spell(site, "mindspore.ops.div")
    option = 'rounding_mode="trunc"'
    if isinstance(node, tree.Binary):
        left, right = site.at(node.left).text, site.at(node.right).text
        change = combine(replace(site, f"{div.text}({left}, {right}, {option})"), div.import_change)
    elif isinstance(node, tree.Call) and is_method:
        change = combine(
            replace(last_name(site.at(node.function)), "div"), append_argument(site, option)
        )
    elif isinstance(node, tree.Call):
        renamed = replace(site.at(node.function), div.text)
        change = combine(renamed, append_argument(site, option), div.import_change)
    else:
        return None
    return Fix(WRITE.format(text=option), change)

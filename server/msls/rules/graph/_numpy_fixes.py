"""Writes a short trip through NumPy with MindSpore's own operators."""

from __future__ import annotations

from msls.fixes.expressions import token_between
from msls.fixes.fix import Change, Fix, MaybeChange, combine, replace
from msls.fixes.imports import imported_as
from msls.fixes.statements import enclosing
from msls.knowledge.api.symbols import TENSOR
from msls.rules.report import Report
from msls.syntax import tree
from msls.text.language import Text
from msls.values.base import Site

_STAY = Text("compute it with tensors", "改用张量运算")
_DRAW = Text("draw it with `ops.{name}`", "改用 `ops.{name}` 生成")

# These give what NumPy's namesakes do, for one float array and no other argument.
_FUNCTIONS = frozenset(
    "abs ceil cos exp expm1 floor log log1p mean sign sin sqrt square tanh".split()
)
_METHODS = frozenset(("max", "mean", "min", "sum"))
# Each of NumPy's takes its sizes one by one.
_DRAWS = {"numpy.random.randn": "standard_normal", "numpy.random.rand": "rand"}


def without_numpy(report: Report, site: Site) -> Fix | None:
    """For `Tensor(np.exp(x.asnumpy()))` and the like. `site` is the call of `asnumpy`."""
    whole = _tensor_call_around(report, site)
    if whole is None or not isinstance(whole.node, tree.Call):
        return None
    inner = whole.at(whole.node.arguments[0].value)
    return Fix(_STAY, combine(_rewritten(report, inner), _unwrapped(whole)))


def drawn_in_the_graph(report: Report, name: str, site: Site) -> Fix | None:
    whole, node = _tensor_call_around(report, site), site.node
    if name not in _DRAWS or whole is None or not isinstance(node, tree.Call):
        return None
    assert isinstance(whole.node, tree.Call)
    sizes = node.arguments
    if whole.node.arguments[0].value is not node or not sizes or any(a.keyword for a in sizes):
        return None
    texts = [site.at(each.value).text for each in sizes]
    if any(each.star for each in sizes):
        shape = texts[0] if len(sizes) == 1 else None
    else:
        shape = f"({', '.join(texts)}{',' * (len(texts) == 1)})"
    draw = report.spell(site, f"mindspore.ops.{_DRAWS[name]}")
    change = replace(site, f"{draw.text}({shape})") if shape else None
    return Fix(
        _DRAW.format(name=_DRAWS[name]), combine(change, _unwrapped(whole), draw.import_change)
    )


def _tensor_call_around(report: Report, site: Site) -> Site | None:
    api = report.query.api
    for node in reversed(enclosing(site)):
        if isinstance(node, tree.Call) and imported_as(api, site.at(node.function)) == TENSOR:
            given = [(each.keyword, each.star) for each in node.arguments]
            is_plain = given[:1] == [(None, "")] and given[1:] in (
                [],
                [(None, "")],
                [("dtype", "")],
            )
            return site.at(node) if is_plain else None
    return None


def _unwrapped(call: Site) -> MaybeChange:
    """`Tensor(x)` becomes `x`, and `Tensor(x, dtype)` a cast."""
    assert isinstance(call.node, tree.Call)
    data, *dtype = (each.value for each in call.node.arguments)
    is_primary = isinstance(data, (tree.Call, tree.Subscript))
    opening, closing = ("", "") if is_primary else ("(", ")")
    closing += "".join(f".astype({call.at(each).text})" for each in dtype)
    return combine(
        replace(call.at(tree.Node(call.node.start, data.start)), opening),
        replace(call.at(tree.Node(data.end, call.node.end)), closing),
    )


def _rewritten(report: Report, site: Site) -> MaybeChange:
    """None if any part may need NumPy."""
    node, unchanged = site.node, Change(site.source, ())
    if isinstance(node, tree.Constant):
        return unchanged
    if isinstance(node, (tree.Binary, tree.Unary)):
        return combine(*(_rewritten(report, site.at(part)) for part in tree.children(node)))
    if not isinstance(node, tree.Call) or not isinstance(callee := node.function, tree.Attribute):
        return None
    if callee.name == "asnumpy":
        dot = token_between(site, ".", callee.value.end, callee.end)
        return replace(site.at(tree.Node(dot.node.start, node.end)), "")
    if callee.name in _METHODS and not node.arguments:
        return _rewritten(report, site.at(callee.value))
    is_numpy = imported_as(report.query.api, site.at(callee.value)) == "numpy"
    if not is_numpy or callee.name not in _FUNCTIONS or len(node.arguments) != 1:
        return None
    own = report.spell(site, f"mindspore.ops.{callee.name}")
    operand = _rewritten(report, site.at(node.arguments[0].value))
    renamed = combine(replace(site.at(callee), own.text), own.import_change)
    # Of constants alone NumPy makes a constant, and MindSpore's operators take none.
    return combine(renamed, operand) if operand and operand.steps else operand

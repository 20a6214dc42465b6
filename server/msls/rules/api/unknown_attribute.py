"""A Tensor, a layer or a Cell has no such attribute: it is PyTorch's, too new or misspelt.

`loss.backward()`, `optimizer.step()`, `net.eval()` and `x.detach()` are PyTorch's, and so are a
batch norm's `weight` and a Dense's `in_features`. Of a Cell of your own the rule reports only names
that PyTorch or another release has, and slips of the hand; MS714 has the rest. It is silent behind
a test that may keep the program away, such as `hasattr(x, "cuda")` or `device == "cuda"`.

Bad:

    net = nn.Dense(3, 2)
    net.eval()

Good:

    net = nn.Dense(3, 2)
    net.set_train(False)

Fix: Writes MindSpore's form, or leaves out a call that it does not need. It is unsafe, but for
`ops.cast` in the place of the `cast` that every Cell had.
"""

from __future__ import annotations

from msls.fixes.expressions import token_between
from msls.fixes.fix import Fix, combine, replace, surround
from msls.fixes.statements import call_of
from msls.interpreter.facts.api import MemberMissing
from msls.knowledge.api import lacks_attribute
from msls.knowledge.api.symbols import CELL, PARAMETER, TENSOR
from msls.knowledge.dtypes import DTYPE_NAMES
from msls.knowledge.renames import CELL_METHODS, NEEDLESS_METHODS, TENSOR_METHODS
from msls.knowledge.slips import LAYER_ATTRIBUTES
from msls.rules.api import _upgrading
from msls.rules.api._availability import is_guarded, is_method_in, is_set_elsewhere, is_set_in
from msls.rules.api._shared import DID_YOU_MEAN, USE, judge, nearest, tell
from msls.rules.common.instances import is_layer_by_mistake, is_really_made
from msls.rules.common.variables import held_by
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import WRITE, last_name, short_name
from msls.syntax import tree
from msls.text.language import Text
from msls.values.base import UNKNOWN, Site, Unknown
from msls.values.objects import OPEN, External, Instance
from msls.values.plain import DType
from msls.values.tensors import Role, Tensor

RULE = Rule(
    "MS702",
    "unknown-attribute",
    __doc__,
    """Tensor、层或 Cell 没有这个属性：它是 PyTorch 的写法、版本太新，或拼写有误。

`loss.backward()`、`optimizer.step()`、`net.eval()` 和 `x.detach()` 都是 PyTorch 的写法，
批归一化层的 `weight` 和 Dense 的 `in_features` 也是。对自定义的 Cell 只报告 PyTorch 或其他版本中
存在的名字，以及明显的笔误，其余由 MS714 报告。
若有 `hasattr(x, "cuda")` 或 `device == "cuda"` 之类的判断可能使程序不执行到此处，则不报告。

Fix: 改为 MindSpore 的写法，或去掉不需要的调用。除了把每个 Cell 曾有的 `cast` 改为
`ops.cast`，都是不安全的修复。
""",
)

MESSAGE = Text("`{owner}` has no `{name}`", "`{owner}` 没有 `{name}`")
NEEDLESS = Text("it is not needed here", "此处不需要它")
CAST = Text("cast a Cell with `to_float`", "请用 `to_float` 转换 Cell 的精度")
NEEDLESS_OR_CAST = Text(
    "it is not needed to choose a device; to cast, use `astype` or a Cell's `to_float`",
    "选择设备时不需要它；转换精度请用 `astype` 或 Cell 的 `to_float`",
)
LEAVE_OUT = Text("leave the call out", "去掉该调用")


@RULE.on(MemberMissing)
def check(fact: MemberMissing, report: Report) -> None:
    owner, name, site = fact.owner, fact.name, fact.site
    verdict = judge(
        report,
        lambda table: lacks_attribute(table, owner, name),
        lambda table: name in (table.attributes_of(owner) or ()),
    )
    if verdict is None or report.context.caught or not name.isidentifier():
        return
    cell = fact.receiver if isinstance(fact.receiver, Instance) else None
    if cell and not site.is_called and not _is_built_in(cell):
        return
    known = (CELL_METHODS if cell else TENSOR_METHODS).get(name)
    is_foreign = known or verdict.elsewhere or name in NEEDLESS_METHODS
    members = report.query.api.witnesses[0].attributes_of(owner) or ()
    # The namesake of an in-place method, such as `triu` for `triu_`, does something else.
    close = None if is_foreign or name.endswith("_") else nearest(name, members)
    if close and site.is_called and not _is_method(owner, close, report):
        close = None
    is_layer = cell is not None and _is_built_in(cell)
    if is_layer:
        close = next((each for each in LAYER_ATTRIBUTES.get(name, ()) if each in members), close)
    if not (is_foreign or (close and cell) or is_layer or (not cell and call_of(site))):
        return
    if is_guarded(site, name, report.query) or is_set_in(site.source, name):
        return
    if cell and is_layer:
        is_of_tensors = name in (report.query.api.witnesses[0].attributes_of(TENSOR) or ())
        if is_of_tensors and is_layer_by_mistake(cell, site, report):
            return
        # A subclass may have it, and so may a layer that was given to code that is not followed.
        is_sure = is_really_made(cell) and cell.slots.get(OPEN) is not UNKNOWN
        if not (is_sure or is_foreign or close) or is_set_elsewhere(name, report.query):
            return
        # A test of the layer's class that could not be decided may keep this layer away.
        if not is_really_made(cell) or report.is_on_undecided_branch:
            verdict = verdict._replace(severity=min(verdict.severity, Severity.WARNING))
    elif cell and not is_really_made(cell):
        # It may be a base class, whose subclasses have the method.
        if not verdict.elsewhere or is_method_in(site.source, name):
            return
        verdict = verdict._replace(severity=min(verdict.severity, Severity.WARNING))
    elif cell and close:
        verdict = verdict._replace(severity=min(verdict.severity, Severity.WARNING))
    advice = DID_YOU_MEAN.format(name=close) if close else None
    if known:
        advice = known.advice or USE.format(name=known.name)
    elif name in NEEDLESS_METHODS:
        advice = {True: CAST, False: NEEDLESS, None: NEEDLESS_OR_CAST}[_casts(site, name, report)]
    is_any_tensor = isinstance(fact.receiver, Tensor) and fact.receiver.role is Role.ANY_TENSOR
    claim = MESSAGE.format(owner=short_name(TENSOR if is_any_tensor else owner), name=name)
    fix = _fix(site, name, close, known.name if known else None, report)
    if upgrade := _upgrading.of_member(fact, report):
        advice, fix = upgrade.advice, upgrade.fix._replace(safe=verdict.severity is Severity.ERROR)
    tell(report, verdict, last_name(site), claim, advice, [fix])


def _is_method(owner: str, name: str, report: Report) -> bool:
    """As opposed to a field or a property, which is no guess for what is called."""
    table = report.query.api.witnesses[0]
    if owner == PARAMETER and name not in (table.attributes_of(TENSOR) or ()):
        # The tables do not tell a Parameter's own methods from its fields.
        return True
    holders = (owner, *getattr(table.symbol(owner), "bases", ()), TENSOR, CELL)
    return any(table.symbol(f"{holder}.{name}") for holder in holders)


def _is_built_in(cell: Instance) -> bool:
    return isinstance(cell.mro[0], External) and cell.mro[0].name != CELL


def _casts(method: Site, name: str, report: Report) -> bool | None:
    """`to` also does that, where it is given a dtype. None if an argument may be one."""
    call = call_of(method) if name == "to" else None
    answers = {_is_dtype(argument, report) for argument in call.arguments} if call else set()
    return True if True in answers else None if None in answers else False


def _is_dtype(argument: tree.Argument, report: Report) -> bool | None:
    node = argument.value
    if argument.keyword is not None:
        return argument.keyword == "dtype"
    if isinstance(node, tree.Constant):
        return False
    if isinstance(node, tree.Attribute) and (
        node.name == "dtype" or f"mindspore.{node.name}" in DTYPE_NAMES
    ):
        return True
    value = held_by(node, report.query.frame.scope)
    return None if isinstance(value, (Unknown, External)) else isinstance(value, DType)


def _fix(site: Site, name: str, close: str | None, same: str | None, report: Report) -> Fix | None:
    if not isinstance(site.node, tree.Attribute):
        return None
    if close:
        return Fix(WRITE.format(text=close), replace(last_name(site), close))
    call = call_of(site)
    if call is None:
        return None
    dot = token_between(site, ".", site.node.value.end, site.node.end)
    tail = site.at(tree.Node(dot.node.start, call.end))
    if name in NEEDLESS_METHODS and not _casts(site, name, report):
        return Fix(LEAVE_OUT, replace(tail, ""))
    if same and not call.arguments:
        return Fix(WRITE.format(text=same), replace(tail, f".{same}"))
    if name == "detach":
        stop = report.spell(site, "mindspore.ops.stop_gradient")
        change = combine(
            surround(site, f"{stop.text}(", ""), replace(tail, ")"), stop.import_change
        )
        return Fix(WRITE.format(text="ops.stop_gradient"), change)
    return None

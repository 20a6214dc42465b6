"""An attribute or a global is changed after the code that reads it was compiled.

A graph holds the value that it saw when it was compiled, and later calls with the same shapes use
that graph. Make the value a Parameter and update it with `set_data`, or pass it as a Tensor.

Bad:

    ms.set_context(mode=ms.GRAPH_MODE)

    class Weighted(nn.Cell):
        def __init__(self):
            super().__init__()
            self.alpha = 1.0

        def construct(self, loss):
            return loss * self.alpha

    net = Weighted()
    net(Tensor([2.0]))
    net.alpha = 0.5
    assert net(Tensor([2.0])) == 1

Good:

    ms.set_context(mode=ms.GRAPH_MODE)

    class Weighted(nn.Cell):
        def __init__(self):
            super().__init__()
            self.alpha = ms.Parameter(Tensor(1.0), requires_grad=False)

        def construct(self, loss):
            return loss * self.alpha

    net = Weighted()
    net(Tensor([2.0]))
    net.alpha.set_data(Tensor(0.5))
    assert net(Tensor([2.0])) == 1
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from msls.interpreter.facts.api import BuiltinCalled
from msls.interpreter.facts.cells import CellCalled
from msls.interpreter.facts.context import Trigger
from msls.interpreter.facts.python import (
    AttributeAssigned,
    AttributeRead,
    FunctionCompiled,
    GlobalRebound,
)
from msls.interpreter.facts.training import ModelRun
from msls.interpreter.state.cells import cells_within, is_parameter
from msls.knowledge.api import CELL
from msls.knowledge.effects import Mode
from msls.rules.common.variables import globals_read
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import quoted
from msls.syntax import tree
from msls.text.language import Text
from msls.values.base import Site, Unknown, Value
from msls.values.equality import is_equal
from msls.values.plain import Const
from msls.values.tensors import Tensor

RULE = Rule(
    "MS313",
    "stale-value",
    __doc__,
    """属性或全局变量在读取它的代码编译之后才被修改。

图中保存的是编译时看到的值，之后形状相同的调用都会使用这张图。
应把该值改为 Parameter 并用 `set_data` 更新，或把它作为 Tensor 传入。
""",
)

MESSAGE = Text(
    "the compiled code keeps the earlier value of `{name}`; use a Parameter, or pass it in",
    "已编译的代码仍会使用 `{name}` 之前的值；应使用 Parameter，或把它作为参数传入",
)
READ = Text("it was read here, while compiling", "编译时在此处读取了它")

# The keys of `report.memory`.
_READ, _READ_BY_MAKER, _CHANGED, _SHAPES, _COMPILED, _MODELS, _HELD, _JITTED = range(8)


def _table(report: Report, kind: int) -> dict[Any, Any]:
    table: dict[Any, Any] = report.memory.setdefault(kind, {})
    return table


def _read(key: tuple[Value, str], site: Site, report: Report) -> None:
    _table(report, _READ)[key] = site
    _table(report, _HELD).pop(key, None)
    change, alone = _table(report, _CHANGED).pop(key, (None, None))
    # A function that is evaluated alone is not called after the script's change.
    if change and alone == report.context.alone:
        _report(change, site, report)


def _report(change: Site, read: Site, report: Report) -> None:
    message = MESSAGE.format(name=quoted(change))
    report.add(Severity.WARNING, change, message, [(read, READ)], depends_on_mode=True)


def _where_read(key: tuple[Value, str], report: Report) -> Site | None:
    """Of Cells that are made alike and called alike, only the first is seen to read."""
    owner, name = key
    read: Site | None = _table(report, _READ).get(key)
    alike: Site | None = _table(report, _READ_BY_MAKER).get((owner.origin, name))
    if read or not alike:
        return read
    return alike if owner in cells_within(*_table(report, _COMPILED)) else None


def _changed(
    key: tuple[Value, str], site: Site, old: Value | None, new: Value, report: Report
) -> None:
    if report.context.mode is not Mode.PYNATIVE or (read := _where_read(key, report)) is None:
        return
    if (
        old is None
        or isinstance(old, Unknown)
        or is_parameter(old)
        or old is new
        or is_equal(old, new)
    ):
        return
    held = _table(report, _HELD).setdefault(key, old)
    if held is new or is_equal(held, new):
        _table(report, _CHANGED).pop(key, None)
        return
    _table(report, _CHANGED)[key] = site, report.context.alone
    # A loop of unknown length is followed for one round only, and the next would read it again.
    # What the loop makes or defines anew is compiled anew.
    anew = [place for place in (key[0].origin, read) if place]
    is_kept = any(not any(map(loop.contains, anew)) for loop in report.query.open_loops)
    is_in_loop = any(frame.is_in_loop for frame in report.query.frames)
    if is_in_loop and is_kept and not isinstance(new, Const):
        _report(site, read, report)


def _layouts(values: Iterable[Value | None]) -> list[object]:
    return [(each.shape, each.dtype) if isinstance(each, Tensor) else None for each in values]


def _is_new_function_graph(report: Report) -> bool:
    """Another jitted function, or one with other inputs, is compiled with today's values."""
    compilation, frames = report.context.compilation, report.query.frames
    if compilation is None or compilation.depth >= len(frames):
        return False
    root = frames[compilation.depth]
    if root.function is None or root.receiver is not None:
        return False
    index = root.function.index
    names = (each.name for each in root.function.node.parameters if each.name not in index.rebound)
    inputs = _layouts(map(root.scope.slots.get, names))
    seen = _table(report, _JITTED).setdefault(root.function, [])
    is_new = inputs not in seen
    if is_new and root is report.query.frame:
        seen.append(inputs)
    return is_new


@RULE.on(AttributeRead)
def note_attribute_read(fact: AttributeRead, report: Report) -> None:
    if report.context.compilation is not None:
        _table(report, _READ_BY_MAKER)[fact.owner.origin, fact.name] = fact.site
        _read((fact.owner, fact.name), fact.site, report)


@RULE.on(FunctionCompiled)
def note_globals_read(fact: FunctionCompiled, report: Report) -> None:
    function, query = fact.function, report.query
    if _is_new_function_graph(report):
        _table(report, _CHANGED).clear()
    if report.context.compilation is None or function.module is not query.main:
        return
    for name, reads in globals_read(function, query.frame.scope).items():
        _read((function.module, name), function.site.at(reads[-1]), report)


@RULE.on(AttributeAssigned)
def note_attribute_changed(fact: AttributeAssigned, report: Report) -> None:
    _changed((fact.owner, fact.name), fact.target, fact.old, fact.value, report)


@RULE.on(GlobalRebound)
def note_global_changed(fact: GlobalRebound, report: Report) -> None:
    # A name that is bound to a new Cell usually comes with new functions.
    if isinstance(fact.old, (Const, Tensor)) and isinstance(fact.target.node, tree.Name):
        _changed(
            (report.query.frame.module, fact.target.node.id),
            fact.target,
            fact.old,
            fact.value,
            report,
        )


@RULE.on(CellCalled)
def note_new_shapes(fact: CellCalled, report: Report) -> None:
    """Other shapes or dtypes, or another Cell, compile a new graph."""
    compilation = report.context.compilation
    if compilation is not None:
        _table(report, _COMPILED)[fact.cell] = None
    if compilation is None or compilation.depth != len(report.query.frames):
        return
    shapes = _layouts(fact.call.values)
    seen = _table(report, _SHAPES).setdefault(fact.cell, [])
    if shapes not in seen or compilation.trigger is Trigger.EXPORT:
        seen.append(shapes)
        _table(report, _CHANGED).clear()


@RULE.on(BuiltinCalled, [f"{CELL}.set_train"])
def note_new_phase(fact: BuiltinCalled, report: Report) -> None:
    _table(report, _CHANGED).clear()


@RULE.on(ModelRun)
def note_new_model(fact: ModelRun, report: Report) -> None:
    """Each `Model` compiles graphs of its own."""
    if fact.model not in _table(report, _MODELS):
        _table(report, _MODELS)[fact.model] = None
        _table(report, _CHANGED).clear()

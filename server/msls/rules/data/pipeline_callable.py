"""A pipeline cannot call what it is given, or gets nothing back.

`map` passes each input column as an argument of its own, and only the first column if none is
named. `filter` passes all columns, and `per_batch_map` gets a `BatchInfo` after them. A source is
called with no argument. A transform must be an instance, and no Cell or Primitive.

Bad:

    data = ms.dataset.NumpySlicesDataset({"x": np.ones(4), "y": np.ones(4)})
    print(next(iter(data.map(lambda x, y: (x + 1, y)))))

Good:

    data = ms.dataset.NumpySlicesDataset({"x": np.ones(4), "y": np.ones(4)})
    print(next(iter(data.map(lambda x, y: (x + 1, y), input_columns=["x", "y"]))))

Fix: Names the input columns, makes an instance of a class, or turns the unpacking of one argument
into parameters. All are unsafe.
"""

from __future__ import annotations

from msls.fixes.arguments import append_keyword
from msls.fixes.expressions import with_suffix
from msls.fixes.fix import Fix, combine, replace
from msls.fixes.statements import has_own_lines
from msls.interpreter.facts.data_sets import CallableRefused, Flaw, StepCalled
from msls.interpreter.state.data_sets import column_names_of
from msls.knowledge.behaviours import ALWAYS_RAISES
from msls.rules.data._shared import listing
from msls.rules.report import Note, Report
from msls.rules.rule import Rule
from msls.rules.wording import kind_of, quoted
from msls.syntax import tree
from msls.text.language import Text, counted
from msls.values.objects import Class, External, Instance
from msls.values.signatures import Signature, signature_of

RULE = Rule(
    "MS454",
    "pipeline-callable",
    __doc__,
    """数据管道无法调用给它的对象，或调用后没有得到结果。

`map` 把每个输入列作为单独的参数传入；未指定输入列时只传第一列。`filter` 传入所有列，`per_batch_map`
在各列之后还会得到一个 `BatchInfo`。调用数据源时不带参数。变换必须是实例，且不能是 Cell 或
Primitive。

Fix: 写明输入列、把类实例化，或把对单个参数的解包改为多个形参。都是不安全的修复。
""",
)

ARGUMENT = Text("argument", "参数")
ARITY = Text(
    "`{step}` passes {count}{names}, which `{function}({parameters})` cannot take",
    "`{step}` 会传入 {count}{names}，`{function}({parameters})` 无法接受",
)
MESSAGES = {
    Flaw.CLASS: Text(
        "`{text}` is a class, but `{step}` needs an instance", "`{text}` 是类，而 `{step}` 需要实例"
    ),
    Flaw.NOT_CALLABLE: Text(
        "each operation of `{step}` must be callable, but one is {kind}",
        "`{step}` 的每个操作都必须可调用，却有一个是{kind}",
    ),
    Flaw.NETWORK: Text(
        "`{step}` refuses Cells and Primitives; use NumPy or a transform",
        "`{step}` 不接受 Cell 和 Primitive；请改用 NumPy 或数据变换",
    ),
    Flaw.GIVES_NONE: Text(
        "`{step}` gets None for a column, which needs an array, a number or a string",
        "`{step}` 得到的某一列是 None，而列必须是数组、数字或字符串",
    ),
}
DEFINED = Text("it is defined here", "在此处定义")
INSTANTIATE = Text("make an instance", "创建实例")
NAME_COLUMNS = Text("pass the columns {names}", "传入 {names} 这些列")
AS_PARAMETERS = Text("take each column as a parameter", "每列用一个形参接收")


@RULE.on(StepCalled)
def note_columns(fact: StepCalled, report: Report) -> None:
    report.memory[fact.call.site] = column_names_of(fact.receiver)


def _signature(fact: CallableRefused, report: Report) -> Signature | None:
    function = fact.function
    if isinstance(function, Instance):
        return signature_of(report.query.method_of(function, "__call__"))
    return signature_of(function)


def _name_columns(fact: CallableRefused, signature: Signature, report: Report) -> Fix | None:
    names = report.memory.get(fact.call.site)
    if fact.step != "map" or fact.call.get(1, "input_columns") or not names:
        return None
    text = "[" + ", ".join(f'"{name}"' for name in names) + "]"
    change = append_keyword(fact.call, "input_columns", text)
    is_plain = signature.required == len(names) and not set('"\\') & set("".join(names))
    return Fix(NAME_COLUMNS.format(names=listing(names)), change) if is_plain else None


def _as_parameters(fact: CallableRefused, signature: Signature) -> Fix | None:
    """Of `def f(sample): a, b = sample`."""
    function = signature.function
    statements = [s for s in function.body if not isinstance(s, tree.Evaluate)]
    first = statements[0] if len(statements) > 1 and len(signature.parameters) == 1 else None
    if not isinstance(first, tree.Assign) or not isinstance(first.value, tree.Name):
        return None
    parameter, target = signature.parameters[0], first.targets[0]
    parts = target.items if isinstance(target, tree.Display) else ()
    names = [part.id for part in parts if isinstance(part, tree.Name)]
    is_read_once = len(function.index.references.get(parameter.name, ())) == 1
    if first.value.id != parameter.name or not is_read_once or len(names) != len(fact.arguments):
        return None
    following = function.body[function.body.index(first) + 1]
    if not has_own_lines(function.site.at(first)) or len(names) != len(parts):
        return None
    unpacking = function.site.at(tree.Node(first.start, following.start))
    if "#" in unpacking.text:
        return None
    parameters = replace(function.site.at(parameter), ", ".join(names))
    return Fix(AS_PARAMETERS, combine(parameters, replace(unpacking, "")))


def _report_arity(fact: CallableRefused, signature: Signature, report: Report) -> None:
    function = fact.function
    names = f" ({listing(fact.arguments)})" if fact.arguments and all(fact.arguments) else ""
    message = ARITY.format(
        step=fact.step or "Compose",
        count=counted(len(fact.arguments), ARGUMENT),
        names=names,
        function=function.class_name if isinstance(function, Instance) else signature.function.name,
        parameters=", ".join(signature.names),
    )
    fixes = [_name_columns(fact, signature, report), _as_parameters(fact, signature)]
    report.fault(ALWAYS_RAISES, fact.site, message, [(signature.function.header, DEFINED)], fixes)


@RULE.on(CallableRefused)
def check(fact: CallableRefused, report: Report) -> None:
    function, signature = fact.function, _signature(fact, report)
    if fact.flaw is Flaw.ARITY:
        if signature is not None:
            _report_arity(fact, signature, report)
        return
    text = function.name.rpartition(".")[2] if isinstance(function, (Class, External)) else ""
    message = MESSAGES[fact.flaw].format(
        step=fact.step or "Compose", text=text or quoted(fact.site), kind=kind_of(function)
    )
    notes: list[Note] = [(signature.function.header if signature else function.origin, DEFINED)]
    is_named = isinstance(fact.site.node, (tree.Name, tree.Attribute)) and fact.site.text.endswith(
        text
    )
    can_make = fact.flaw is Flaw.CLASS and is_named and _needs_nothing(fact, report)
    fix = Fix(INSTANTIATE, with_suffix(fact.site, "()")) if can_make else None
    report.fault(ALWAYS_RAISES, fact.site, message, notes, [fix])


def _needs_nothing(fact: CallableRefused, report: Report) -> bool:
    made = fact.function
    if isinstance(made, Class):
        initialiser = report.query.class_attribute((made, *made.mro), "__init__")
        signature = signature_of(initialiser, (made,))
        return initialiser is None or bool(signature and signature.accepts(0))
    symbol = report.query.api.symbol(made.name) if isinstance(made, External) else None
    return symbol is not None and not any(each.required for each in symbol.parameters)

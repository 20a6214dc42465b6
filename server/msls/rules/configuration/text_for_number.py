"""A setting is a string, and is used as a number.

An environment variable is always a string, and so is an option with no `type`. So is `1e-2` in
YAML, which reads a float only with a dot and a signed exponent: `1.0e-2`. An option that is made
with `type=type(default)` keeps it so.

Bad:

    import os

    ms.set_context(device_id=os.getenv("DEVICE_ID", "0"))

Good:

    import os

    ms.set_context(device_id=int(os.getenv("DEVICE_ID", "0")))

Fix: Writes the number in the file so that it is read as one, or converts the variable. It is
unsafe, as other code may want the string.
"""

from __future__ import annotations

from functools import lru_cache

from msls.fixes.fix import Fix, surround
from msls.fixes.settings import as_number, rewritten
from msls.interpreter.facts.api import BuiltinCalled
from msls.interpreter.facts.settings import TextAsNumber
from msls.knowledge.api import Api
from msls.knowledge.numeric_settings import GROUP_KEYS, IN_KEYWORDS, NUMERIC_PARAMETERS
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import VALUE_COMES_FROM, short_name
from msls.text.language import Text
from msls.values.base import Site, Value
from msls.values.objects import DictValue, items_of
from msls.values.plain import as_str
from msls.values.settings import Untyped, Variable, is_number_as_text, is_written

RULE = Rule(
    "MS852",
    "text-for-number",
    __doc__,
    """设置项是字符串，却被当作数字使用。

环境变量总是字符串，没有指定 `type` 的选项也是。
YAML 中的 `1e-2` 也是字符串：只有带小数点且指数带符号（`1.0e-2`）时，
YAML 才把它读作浮点数。用 `type=type(default)` 生成的选项不会改变这一点。

Fix: 在文件中把该数字改写为能被读作数字的形式，或转换该环境变量。
其他代码可能需要字符串，因此是不安全的修复。
""",
)

ARGUMENT = Text("`{api}` needs a number for `{name}`", "`{api}` 的 `{name}` 需要数字")
OPERAND = Text("this needs numbers", "此处需要数字")
IN_FILE = Text(
    "{need}, but `{text}` in {file} is read as a string",
    "{need}，但 {file} 中的 `{text}` 会被读作字符串",
)
VARIABLE = Text("{need}, but an environment variable is a string", "{need}，但环境变量是字符串")
OPTION = Text(
    "{need}, but an option with no `type` is a string", "{need}，但没有指定 `type` 的选项是字符串"
)
CONVERT = Text("convert it with `{kind}`", "用 `{kind}` 转换")


@lru_cache(maxsize=2048)
def _numeric(name: str, api: Api) -> dict[str, int | None]:
    """The parameters that take numbers, with their positions."""
    symbol = api.symbol(name)
    named = IN_KEYWORDS.get(name, ())
    taken = [p.name for p in symbol.parameters if p.name in NUMERIC_PARAMETERS] if symbol else []
    return {each: symbol.positions.get(each) if symbol else None for each in (*named, *taken)}


@RULE.on(BuiltinCalled, _numeric)
def check_call(fact: BuiltinCalled, report: Report) -> None:
    call, numeric = fact.call, _numeric(fact.name, report.query.api)
    given = [(name, call.get(at, name), call.site_of(at, name)) for name, at in numeric.items()]
    for group in items_of(call.get(0, "params")) or () if "learning_rate" in numeric else ():
        pairs = group.content.pairs if isinstance(group, DictValue) else {}
        given += [(key, pairs[key,][1], None) for key in GROUP_KEYS if (key,) in pairs]
    for name, value, site in given:
        if value is not None and is_number_as_text(value):
            need = ARGUMENT.format(api=short_name(fact.name), name=name)
            _tell(report, site or call.site, need, value, NUMERIC_PARAMETERS.get(name, "float"))


@RULE.on(TextAsNumber)
def check_operand(fact: TextAsNumber, report: Report) -> None:
    _tell(report, fact.site, OPERAND, fact.text, fact.kind)


def _tell(report: Report, site: Site, need: Text, value: Value, kind: str) -> None:
    origin = value.origin
    if origin is None or report.is_explained([site], site):
        return
    is_sure = not (isinstance(value, Variable) or report.is_on_undecided_branch)
    if is_written(origin):
        message = IN_FILE.format(need=need, text=origin.text, file=origin.source.path.name)
        fix = as_number(origin, as_str(value) or "")
    elif isinstance(origin.node, Untyped):
        message, number = OPTION.format(need=need), as_str(value) or ""
        typed = f"{number}, type={'int' if number.lstrip('-').isdigit() else 'float'}"
        fix = rewritten(origin, number, typed) if origin.node.is_argument else None
    else:
        message = VARIABLE.format(need=need)
        # With no default it may be None, which the author has to deal with.
        can_convert = not isinstance(value, Variable) or value.has_default
        change = surround(origin, f"{kind}(", ")") if can_convert else None
        fix = Fix(CONVERT.format(kind=kind), change)
    severity = Severity.ERROR if is_sure else Severity.WARNING
    report.add(
        severity,
        site,
        message,
        [(origin, VALUE_COMES_FROM)],
        [fix and fix._replace(reaches_out=True)],
    )

"""A source silently does less than it is asked to.

`shuffle=True` needs a source with `__getitem__`; one that only yields keeps its order. With a
sampler of a plain Python class, the shards are ignored. A source whose `__iter__`
returns itself, and does not start again, is empty from the second epoch on; on 2.0 so is a
generator object, which gives information.

Bad:

    def numbers():
        for number in range(50):
            yield (number,)

    data = ms.dataset.GeneratorDataset(numbers, ["n"], shuffle=True)
    assert [int(n) for (n,) in data] != list(range(50))

Good:

    def numbers():
        for number in range(50):
            yield (number,)

    data = ms.dataset.GeneratorDataset(numbers, ["n"]).shuffle(50)
    assert [int(n) for (n,) in data] != list(range(50))

Fix: Shuffles in a step of its own, or passes the generator function. Both are unsafe.
"""

from __future__ import annotations

from msls.fixes.arguments import argument_at
from msls.fixes.fix import Fix, combine, insert, replace, surround
from msls.interpreter.facts.data_sets import SourceOpened
from msls.knowledge.behaviours import ALWAYS_WRONG
from msls.knowledge.data_sets import GENERATOR_OBJECT_AS_SOURCE
from msls.rules.data._shared import is_set
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.syntax import tree
from msls.text.language import Text
from msls.values.arguments import Generator
from msls.values.constants import truth_of
from msls.values.objects import Function, Instance, is_fully_known
from msls.values.plain import NONE, as_int

RULE = Rule(
    "MS461",
    "ignored-source-option",
    __doc__,
    """数据源的部分选项被静默忽略。

`shuffle=True` 要求数据源有 `__getitem__`；只会 yield 的数据源会保持原有顺序。采样器是普通 Python
类时，分片选项会被忽略。`__iter__` 返回自身而不重新开始的数据源，从第二个 epoch 起就是空的；在 2.0
上生成器对象也是如此，只给出提示信息。

Fix: 用单独的一步来打乱，或改传生成器函数。两者都是不安全的修复。
""",
)

SHUFFLE = Text(
    "`shuffle=True` does nothing for a source that has no `__getitem__`",
    "数据源没有 `__getitem__`，`shuffle=True` 不起作用",
)
SHARDS = Text(
    "`num_shards` is ignored where a sampler is given, so every shard gets the sampler's rows",
    "给出采样器后 `num_shards` 会被忽略，每个分片得到的都是采样器给出的行",
)
ONCE = Text(
    "a generator object gives its rows once, so later passes are empty",
    "生成器对象只能给出一次数据，之后的遍历都是空的",
)
NO_RESTART = Text(
    "`{name}.__iter__` does not start again, so the source is empty after one pass",
    "`{name}.__iter__` 不会重新开始，遍历一次之后数据源就是空的",
)
USED = Text("it is a source here", "它在此处被用作数据源")
AS_STEP = Text("shuffle in a step of its own", "用单独的一步来打乱")
AS_FUNCTION = Text("make the generator anew for each pass", "每次遍历都重新创建生成器")
_BUFFER = 1000


def _shuffled_after(fact: SourceOpened) -> Fix | None:
    written, node = argument_at(fact.call, "shuffle"), fact.call.site.node
    place = node.arguments.index(written.node) if written and isinstance(node, tree.Call) else 0
    if not (written and place and isinstance(node, tree.Call)):
        return None
    removed = replace(written.at(tree.Node(node.arguments[place - 1].end, written.node.end)), "")
    return Fix(AS_STEP, combine(removed, insert(written.source, node.end, f".shuffle({_BUFFER})")))


@RULE.on(SourceOpened)
def check_options(fact: SourceOpened, report: Report) -> None:
    if fact.name != "GeneratorDataset":
        return
    if fact.is_indexed is False and truth_of(fact.settings.get("shuffle", NONE)):
        site = argument_at(fact.call, "shuffle") or fact.call.site
        report.fault(ALWAYS_WRONG, site, SHUFFLE, fixes=[_shuffled_after(fact)])
    sampler, shards = fact.settings.get("sampler"), fact.settings.get("num_shards")
    is_plain = isinstance(sampler, Instance) and is_fully_known(sampler.mro)
    if is_plain and is_set(shards) and (as_int(shards) or 0) > 1:
        report.fault(ALWAYS_WRONG, fact.sites.get("num_shards", fact.call.site), SHARDS)


def _only_returns_itself(method: Function) -> bool:
    body = [
        each
        for each in method.body
        if not (isinstance(each, tree.Evaluate) and isinstance(each.value, tree.Constant))
    ]
    value = body[0].value if len(body) == 1 and isinstance(body[0], tree.Return) else None
    return isinstance(value, tree.Name) and [value.id] == method.plain_parameters


def _counts_on(method: Function) -> bool:
    """Whether `__next__` ends, and changes its state only by `+=`: nothing sets it back."""
    nodes = [node for statement in method.body for node in tree.walk(statement)]
    assigned = (t for node in nodes if isinstance(node, tree.Assign) for t in node.targets)
    resets = any(isinstance(part, tree.Attribute) for t in assigned for part in tree.walk(t))
    statements = any(isinstance(node, tree.Evaluate) for node in nodes)
    kinds = set(map(type, nodes))
    return tree.Raise in kinds and tree.AugmentedAssign in kinds and not resets and not statements


@RULE.on(SourceOpened)
def check_one_pass(fact: SourceOpened, report: Report) -> None:
    source, site = fact.settings.get("source"), fact.sites.get("source", fact.call.site)
    if isinstance(source, Generator):
        fix = Fix(AS_FUNCTION, surround(site, "lambda: ", ""))
        fixes = [fix] if isinstance(site.node, tree.Call) else []
        # One pass may be all that is wanted.
        report.fault(GENERATOR_OBJECT_AS_SOURCE, site, ONCE, [], fixes, Severity.INFORMATION)
    elif isinstance(source, Instance) and fact.is_indexed is False:
        start, step = (
            report.query.class_attribute(source.mro, n) for n in ("__iter__", "__next__")
        )
        if not isinstance(start, Function) or not isinstance(step, Function):
            return
        if _only_returns_itself(start) and _counts_on(step):
            message = NO_RESTART.format(name=source.class_name)
            report.fault(ALWAYS_WRONG, start.header, message, [(site, USED)])

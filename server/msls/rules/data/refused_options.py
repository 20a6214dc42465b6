"""A source or a step refuses this combination of options.

`num_shards` and `shard_id` come together. A sampler takes the place of `shuffle`, `num_samples` and
the shards. Both need a source with `__getitem__`, which in turn needs `__len__`. A subclass of
`Sampler` must call its base's `__init__`. The sizes of `split` must add up. `column_order` and
`pad_info` left `map` and `batch` with 2.0.

Bad:

    data = ms.dataset.NumpySlicesDataset({"x": np.ones((8, 3))}, num_shards=2)
    print(next(iter(data)))

Good:

    data = ms.dataset.NumpySlicesDataset({"x": np.ones((8, 3))}, num_shards=2, shard_id=0)
    print(next(iter(data)))

Fix: Picks the first shard, removes what a sampler replaces, calls the base's `__init__`, or moves
`column_order` into `project`. All are unsafe: with several devices, each needs its own shard.
"""

from __future__ import annotations

from msls.fixes.arguments import append_keyword, argument_at, remove_argument
from msls.fixes.fix import Fix, combine, insert, replace
from msls.fixes.statements import add_at_top_of
from msls.interpreter.facts.data_sets import SourceOpened, StepCalled
from msls.knowledge.behaviours import ALWAYS_RAISES
from msls.knowledge.data_sets import (
    FOREIGN_KEYWORDS,
    KEYWORD_OF_1_X,
    MODULE,
    REPLACED_KEYWORDS,
    STEP_KEYWORDS,
    STEP_NEEDS,
    STEP_PARAMETERS,
)
from msls.rules.data._shared import is_set, method_name
from msls.rules.finding import Severity
from msls.rules.report import Note, Report
from msls.rules.rule import Rule
from msls.rules.wording import VALUE_COMES_FROM, WRITE, last_name
from msls.syntax import tree
from msls.text.language import Text
from msls.text.spelling import closest_name
from msls.values.base import Site
from msls.values.objects import OPEN, Class, External, Function, Instance, is_fully_known, items_of
from msls.values.plain import NONE, as_int, is_none
from msls.values.tensors import as_number

RULE = Rule(
    "MS460",
    "pipeline-options",
    __doc__,
    """数据源或某个操作不接受这种选项组合。

`num_shards` 和 `shard_id` 必须同时给出。采样器会取代 `shuffle`、`num_samples` 和分片选项。
采样器和分片都要求数据源有 `__getitem__`，而后者又要求有 `__len__`。`Sampler` 的子类必须调用基类的
`__init__`。`split` 的各份大小之和必须正确。从 2.0 起，`map` 和 `batch` 不再接受 `column_order` 和
`pad_info`。

Fix: 选取第一个分片、删去被采样器取代的选项、调用基类的 `__init__`，或把 `column_order` 改为
`project`。都是不安全的修复：多卡时每张卡应读取各自的分片。
""",
)

ALONE = Text("`{given}` needs `{other}` too", "`{given}` 必须与 `{other}` 同时给出")
SHARD = Text(
    "`shard_id` must be from 0 to {last}, but is {given}",
    "`shard_id` 必须在 0 到 {last} 之间，实际为 {given}",
)
CONFLICT = Text(
    "`{name}` cannot be given with a sampler, which takes its place",
    "`{name}` 不能与采样器同时给出，采样器会取代它",
)
NOT_INDEXED = Text(
    "`{name}` needs a source with `__getitem__`, and this one only iterates",
    "`{name}` 要求数据源有 `__getitem__`，而该数据源只能迭代",
)
NO_LENGTH = Text(
    "`{name}` has `__getitem__`, so as a source it needs `__len__` too",
    "`{name}` 有 `__getitem__`，作为数据源还必须有 `__len__`",
)
NO_SOURCE = Text(
    "`{name}` has no `__getitem__`, `__iter__` or `__call__`, so it is no source",
    "`{name}` 没有 `__getitem__`、`__iter__` 或 `__call__`，不能作为数据源",
)
NO_NAMES = Text("`GeneratorDataset` needs `column_names`", "`GeneratorDataset` 需要 `column_names`")
BY_CLASS = Text("`GeneratorDataset` takes no `PKSampler`", "`GeneratorDataset` 不支持 `PKSampler`")
NO_BASE = Text(
    "`{name}.__init__` never calls `super().__init__()`, which a Sampler needs",
    "`{name}.__init__` 没有调用 `super().__init__()`，而 Sampler 需要它",
)
KEYWORD = Text("`{step}` has no option `{name}`", "`{step}` 没有选项 `{name}`")
INSTEAD = Text("{message}; use `{other}`", "{message}；请改用 `{other}`")
FRACTIONS = Text(
    "the fractions of `split` must add up to 1, but make {total}",
    "`split` 的各比例之和必须为 1，实际为 {total}",
)
SIZES = Text(
    "the sizes of `split` must add up to the {rows} rows, but make {total}",
    "`split` 的各份大小之和必须等于行数 {rows}，实际为 {total}",
)
MISSING = Text("`{step}` needs `{name}`", "`{step}` 需要 `{name}` 参数")
ONE_ROW = Text("`shuffle` needs a buffer of at least 2 rows", "`shuffle` 的缓冲区至少要有 2 行")
NO_OPERATIONS = Text("`map` gets an empty list of operations", "`map` 得到的操作列表是空的")
DEFINED = Text("the class is defined here", "该类在此处定义")
USED = Text("it is used here", "在此处使用")
REMOVE = Text("remove `{name}`", "删去 `{name}`")
FIRST_SHARD = Text("read the first shard, `shard_id=0`", "读取第一个分片，即 `shard_id=0`")
CALL_BASE = Text("call `super().__init__()`", "调用 `super().__init__()`")
_TOLERANCE = 1e-5


def _raises(
    report: Report, site: Site, message: Text, *notes: Note, fix: Fix | None = None
) -> None:
    report.fault(ALWAYS_RAISES, site, message, notes, [fix])


@RULE.on(SourceOpened)
def check_shards(fact: SourceOpened, report: Report) -> None:
    count, place = (fact.settings.get(name, NONE) for name in ("num_shards", "shard_id"))
    for given, other in (("num_shards", "shard_id"), ("shard_id", "num_shards")):
        if is_set(fact.settings.get(given)) and is_none(fact.settings.get(other)):
            site = fact.sites.get(given, fact.call.site)
            change = append_keyword(fact.call, other, "0") if other == "shard_id" else None
            message = ALONE.format(given=given, other=other)
            _raises(report, site, message, fix=Fix(FIRST_SHARD, change))
    shards, shard = as_int(count), as_int(place)
    if shards is not None and shard is not None and 0 < shards <= shard:
        message = SHARD.format(last=shards - 1, given=shard)
        _raises(report, fact.sites.get("shard_id", fact.call.site), message)


@RULE.on(SourceOpened)
def check_sampler(fact: SourceOpened, report: Report) -> None:
    sampler, site = fact.settings.get("sampler"), fact.sites.get("sampler", fact.call.site)
    if not isinstance(sampler, Instance):
        return
    is_own_source = fact.name in ("GeneratorDataset", "NumpySlicesDataset")
    is_built_in = any(isinstance(b, External) and b.name.startswith(MODULE) for b in sampler.mro)
    for name in (
        ("shuffle", "num_shards", "num_samples") if is_built_in or not is_own_source else ()
    ):
        if name in fact.call.keywords and is_set(fact.settings.get(name)):
            names = [name, "shard_id"] if name == "num_shards" else [name]
            fix = Fix(REMOVE.format(name=name), remove_argument(fact.call, *names))
            at = argument_at(fact.call, name) or site
            _raises(report, at, CONFLICT.format(name=name), fix=fix)
    if is_own_source and sampler.is_a(f"{MODULE}.PKSampler"):
        _raises(report, site, BY_CLASS)
    initialiser = report.query.class_attribute(sampler.mro, "__init__")
    # Calling the base, or anything else that is not followed, leaves the instance open.
    is_unready = sampler.is_a(f"{MODULE}.Sampler") and OPEN not in sampler.slots
    if is_unready and isinstance(initialiser, Function) and "child_sampler" not in sampler.slots:
        fix = Fix(CALL_BASE, add_at_top_of(initialiser.site, "super().__init__()"))
        message = NO_BASE.format(name=sampler.class_name)
        _raises(report, initialiser.header, message, (site, USED), fix=fix)


@RULE.on(SourceOpened)
def check_own_source(fact: SourceOpened, report: Report) -> None:
    if fact.name != "GeneratorDataset":
        return
    source, site = fact.settings.get("source"), fact.sites.get("source", fact.call.site)
    if is_none(fact.settings.get("column_names")) and is_none(fact.settings.get("schema")):
        _raises(report, fact.call.site, NO_NAMES)
    for name in ("sampler", "num_shards") if fact.is_indexed is False else ():
        if is_set(fact.settings.get(name)):
            _raises(report, fact.sites.get(name, site), NOT_INDEXED.format(name=name))
    if not isinstance(source, Instance) or not is_fully_known(source.mro):
        return
    methods = ("__getitem__", "__len__", "__iter__", "__call__")
    indexes, *others = (report.query.method_of(source, name) for name in methods)
    note = (source.mro[0].origin if isinstance(source.mro[0], Class) else None, DEFINED)
    if indexes and not others[0]:
        _raises(report, site, NO_LENGTH.format(name=source.class_name), note)
    elif not indexes and not any(others[1:]) and not report.context.alone:
        _raises(report, site, NO_SOURCE.format(name=source.class_name), note)


def _replacement(fact: StepCalled, name: str) -> Fix | None:
    call, written, value = fact.call, argument_at(fact.call, name), fact.call.sites.get(name)
    node = call.site.node
    if written is None or value is None or not isinstance(node, tree.Call):
        return None
    if name == "pad_info":
        renamed = replace(last_name(call.site.at(node.function)), "padded_batch")
        return Fix(WRITE.format(text="padded_batch"), renamed)
    place = node.arguments.index(written.node)
    if not place or not isinstance(written.node, tree.Argument) or is_none(call.keywords[name]):
        return None
    removed = replace(written.at(tree.Node(node.arguments[place - 1].end, written.node.end)), "")
    projected = insert(call.site.source, node.end, f".project({value.text})")
    return Fix(WRITE.format(text="project"), combine(removed, projected))


@RULE.on(StepCalled)
def check_keywords(fact: StepCalled, report: Report) -> None:
    step, call = fact.name, fact.call
    if step not in STEP_KEYWORDS:
        return
    known = f"{STEP_PARAMETERS[step]} {STEP_KEYWORDS[step]}".split()
    for name in (name for name in call.keywords if name not in known):
        site, message = argument_at(call, name) or call.site, KEYWORD.format(step=step, name=name)
        if name in REPLACED_KEYWORDS:
            message = INSTEAD.format(message=message, other=REPLACED_KEYWORDS[name])
            is_its_own = (step, name) != ("map", "pad_info")
            fix = _replacement(fact, name) if is_its_own else None
            report.fault(KEYWORD_OF_1_X, site, message, fixes=[fix])
            continue
        near = FOREIGN_KEYWORDS.get(name) or closest_name(name, known, 0.6) or ""
        keyword = site.at(tree.Node(site.node.start, site.node.start + len(name)))
        fix = None
        if near in known and near not in call.keywords and keyword.text == name:
            fix = Fix(WRITE.format(text=near), replace(keyword, near))
        _raises(report, site, message, fix=fix)
    columns, function = (call.get(None, name) for name in ("input_columns", "per_batch_map"))
    if step == "batch" and is_set(columns) and (function is None or is_none(function)):
        message = ALONE.format(given="input_columns", other="per_batch_map")
        _raises(report, argument_at(call, "input_columns") or call.site, message)


@RULE.on(StepCalled)
def check_split(fact: StepCalled, report: Report) -> None:
    shares = list(map(as_number, items_of(fact.call.get(0, "sizes")) or ()))
    if fact.name != "split" or not shares or None in shares:
        return
    total, rows = sum(share or 0 for share in shares), fact.receiver.size
    site = fact.call.site_of(0, "sizes") or method_name(fact.call.site)
    if all(isinstance(share, float) for share in shares) and abs(total - 1) >= _TOLERANCE:
        _raises(report, site, FRACTIONS.format(total=f"{total:g}"))
    elif isinstance(total, int) and rows not in (None, total):
        _raises(report, site, SIZES.format(rows=rows, total=total))


@RULE.on(StepCalled)
def check_emptiness(fact: StepCalled, report: Report) -> None:
    call, needed = fact.call, STEP_NEEDS.get(fact.name)
    if needed and call.get(0, needed) is None:
        _raises(report, method_name(call.site), MISSING.format(step=fact.name, name=needed))
    elif fact.name == "shuffle" and as_int(size := call.get(0, "buffer_size")) == 1:
        site = call.site_of(0, "buffer_size") or call.site
        _raises(report, site, ONE_ROW, (size.origin if size else None, VALUE_COMES_FROM))
    elif fact.name == "map" and items_of(call.get(0, "operations")) == ():
        at_most = Severity.WARNING if report.is_on_undecided_branch else Severity.ERROR
        site = call.site_of(0, "operations") or call.site
        report.fault(ALWAYS_RAISES, site, NO_OPERATIONS, at_most=at_most)

"""A MindRecord file cannot be written or read like this.

`FileWriter` refuses a file that exists, unless `overwrite=True`. It needs a schema before any row.
A field is int32, int64, float32, float64, string or bytes; one with a shape takes a NumPy array of
that size. The file can be read only after `commit()`.

Bad:

    for attempt in range(2):
        writer = ms.mindrecord.FileWriter("labels.mindrecord")
        writer.add_schema({"label": {"type": "int32"}})
        writer.write_raw_data([{"label": 1}])
        writer.commit()

Good:

    for attempt in range(2):
        writer = ms.mindrecord.FileWriter("labels.mindrecord", overwrite=True)
        writer.add_schema({"label": {"type": "int32"}})
        writer.write_raw_data([{"label": 1}])
        writer.commit()

Fix: Sets `overwrite=True`. It is unsafe, as the earlier file is lost.
"""

from __future__ import annotations

from msls.fixes.arguments import set_argument
from msls.fixes.fix import Fix
from msls.interpreter.facts.data_sets import RecordFlaw, RecordRefused
from msls.knowledge.behaviours import ALWAYS_RAISES
from msls.knowledge.data_sets import RECORD_TYPES
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import WRITE, listed, shortened
from msls.syntax import tree
from msls.text.language import Text

RULE = Rule(
    "MS462",
    "mindrecord-file",
    __doc__,
    """MindRecord 文件不能这样写入或读取。

除非指定 `overwrite=True`，否则 `FileWriter` 不接受已存在的文件。写入任何数据行之前必须先添加
schema。字段类型只能是 int32、int64、float32、float64、string 或 bytes；带形状的字段要求相应大小的
NumPy 数组。文件在 `commit()` 之后才能读取。

Fix: 设置 `overwrite=True`。先前的文件会丢失，因此是不安全的修复。
""",
)

MESSAGES = {
    RecordFlaw.EXISTS: Text(
        "`{name}` has been written already, and `overwrite` is not set",
        "`{name}` 已经写入过，且未设置 `overwrite`",
    ),
    RecordFlaw.FIELD_TYPE: Text(
        "the field `{name}` cannot be {kind}; it may be {types}",
        "字段 `{name}` 的类型不能是 {kind}，只能是 {types}",
    ),
    RecordFlaw.NO_SCHEMA: Text(
        "rows are written before `add_schema`", "在 `add_schema` 之前就写入了数据行"
    ),
    RecordFlaw.MISSING_FIELD: Text(
        "the rows lack the field `{name}` of the schema", "数据行缺少 schema 中的字段 `{name}`"
    ),
    RecordFlaw.WRONG_VALUE: Text(
        "the field `{name}` is {kind}, but the rows give {given}",
        "字段 `{name}` 是 {kind}，数据行给出的却是 {given}",
    ),
    RecordFlaw.NOT_COMMITTED: Text(
        "`{name}` is read before its writer's `commit()`",
        "`{name}` 在其写入器 `commit()` 之前就被读取",
    ),
}
WRITTEN = Text("it is written here", "在此处写入")
SCHEMA = Text("the schema is added here", "schema 在此处添加")
# After a call of one of these, the name may stand for another file, or for none.
_MAY_REMOVE = frozenset(
    "remove unlink rmtree rmdir rename replace move system run call chdir".split()
)


def _may_remove_files(report: Report) -> bool:
    sources = {frame.module.source for frame in report.query.frames}
    calls = (call for source in sources for scope in source.index.scopes() for call in scope.calls)
    names = (
        getattr(call.function, "name", None) or tree.dotted_name(call.function) for call in calls
    )
    return not _MAY_REMOVE.isdisjoint(names)


@RULE.on(RecordRefused)
def check(fact: RecordRefused, report: Report) -> None:
    exists = fact.flaw is RecordFlaw.EXISTS
    if exists and _may_remove_files(report):
        return
    name, kind, given = (*map(shortened, fact.words), "", "", "")[:3]
    message = MESSAGES[fact.flaw].format(
        name=name, kind=kind, given=given, types=listed(RECORD_TYPES)
    )
    change = set_argument(fact.writer, 2, "overwrite", "True") if exists else None
    is_of_file = exists or fact.flaw is RecordFlaw.NOT_COMMITTED
    notes = [(fact.earlier, WRITTEN if is_of_file else SCHEMA)]
    fixes = [Fix(WRITE.format(text="overwrite=True"), change)]
    report.fault(ALWAYS_RAISES, fact.site, message, notes, fixes)

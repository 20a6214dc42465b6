"""The code reads a setting that the configuration does not have.

This holds for a YAML or JSON file, argparse's options, an `EasyDict`, a dataclass, and an object
that was filled from one of those. It is not reported if any file that the script imports sets the
name, or asks whether it is there; nor on a branch of a shared module, if a script beside this one
sets it. Where another YAML file nearby has the key, the finding is only information. Also reported
are a key that `**` gives to what does not take it, and a key of a plain dict that is read as an
attribute.

Bad:

    import argparse

    parser = argparse.ArgumentParser()
    parser.add_argument("--num-classes", type=int, default=10)
    options = parser.parse_args([])
    print(nn.Dense(8, options.num_class))

Good:

    import argparse

    parser = argparse.ArgumentParser()
    parser.add_argument("--num-classes", type=int, default=10)
    options = parser.parse_args([])
    print(nn.Dense(8, options.num_classes))

Fix: Reads the key that was probably meant. Where no code reads that key, the slip is probably in
the file, and it is renamed there. Both are unsafe.
"""

from __future__ import annotations

from collections.abc import Collection

from msls.fixes.expressions import with_string
from msls.fixes.fix import Fix, MaybeChange, replace
from msls.fixes.statements import enclosing
from msls.interpreter.facts.settings import KeyMissing, KeyReadAsAttribute, KeyRefused
from msls.rules.common.look_ups import is_failure_expected
from msls.rules.finding import Severity
from msls.rules.report import Note, Report
from msls.rules.rule import Rule
from msls.rules.wording import WRITE, last_name, shortened
from msls.syntax import tree
from msls.text.language import Text
from msls.text.spelling import close_names
from msls.values.base import Site, Value
from msls.values.objects import Class, Instance
from msls.values.settings import FIELDS, Written

RULE = Rule(
    "MS851",
    "missing-key",
    __doc__,
    """代码读取了配置中不存在的设置项。

适用于 YAML 或 JSON 文件、argparse 选项、`EasyDict`、dataclass，以及由它们填充的对象。
若脚本导入的任一文件设置了该名称，或先判断了它是否存在，则不报告；
若读取位于共用模块的某个分支中，而同目录的另一个脚本设置了它，也不报告。
若附近的另一个 YAML 文件中有此键，则只给出提示。
通过 `**` 传入但不被接受的键，以及把普通字典的键当作属性读取，也会被报告。

Fix: 改为读取可能想写的键。若没有代码读取那个键，笔误多半在配置文件中，则在文件中改名。
两者都是不安全的修复。
""",
)

IN_FILE = Text("`{file}` has no key `{name}` here", "`{file}` 中此处没有键 `{name}`")
IN_CODE = Text("there is no setting `{name}`", "不存在设置项 `{name}`")
NO_FIELD = Text(
    "`{owner}` takes no argument for the key `{name}`", "`{owner}` 没有与键 `{name}` 对应的参数"
)
NEAREST = Text("{message}; the nearest is `{near}`", "{message}；最接近的是 `{near}`")
ELSEWHERE = Text(
    "{message}; `{file}` has it, so the script may be meant to run with that",
    "{message}；`{file}` 中有此键，该脚本可能应当配合那个文件运行",
)
AS_ATTRIBUTE = Text(
    "this is a plain dict, so `{name}` is a key and no attribute",
    "这是普通字典，`{name}` 是它的键而不是属性",
)
DECLARED = Text("the settings are declared here", "设置项在此处声明")
KEY = Text("`{name}` is set here", "`{name}` 在此处设置")
RENAME = Text("rename `{old}` to `{new}` in {file}", "在 {file} 中把 `{old}` 改名为 `{new}`")
_SIMILARITY = 0.8


def _nearest(name: str, names: Collection[str]) -> str | None:
    """By spelling, or else with the same words in another order."""

    def words(text: str) -> list[str]:
        return sorted(word[:4] for word in text.lower().replace("-", "_").split("_"))

    close = close_names(name, names, _SIMILARITY)
    return next(iter(close or [each for each in names if words(each) == words(name)]), None)


def _renaming(key: Site, old: str, new: str) -> Fix:
    title = RENAME.format(old=old, new=new, file=key.source.path.name)
    return Fix(title, replace(key, key.text.replace(old, new)))


def _key_of(value: Value, name: str) -> Site | None:
    origin = value.origin
    if origin is None or not isinstance(origin.node, Written) or origin.node.key is None:
        return None
    key = origin.at(origin.node.key)
    return key if key.text.strip("\"'") == name else None


def _reading(read: Site, old: str, new: str) -> MaybeChange:
    node = read.node
    if isinstance(node, tree.Attribute) and node.name == old and new.isidentifier():
        return replace(last_name(read), new)
    return with_string(read.at(node.index), new) if isinstance(node, tree.Subscript) else None


@RULE.on(KeyMissing)
def check(fact: KeyMissing, report: Report) -> None:
    if report.context.release_guarded or is_failure_expected(report.query):
        return
    name, declared = fact.name, fact.declared
    # The first read of a key stops the script.
    if report.memory.setdefault((declared, name), fact.site) != fact.site:
        return
    wording = IN_FILE if declared.source.is_data else IN_CODE
    message = wording.format(file=declared.source.path.name, name=shortened(name))
    note: Note = (declared, DECLARED)
    fixes, is_slip_in_file = [], False
    if (near := _nearest(name, fact.known)) is not None:
        message = NEAREST.format(message=message, near=near)
        value = fact.known[near]
        fixes.append(Fix(WRITE.format(text=near), _reading(fact.site, name, near)))
        if (key := _key_of(value, near)) is not None:
            note = (key, KEY.format(name=near))
            if is_slip_in_file := not fact.is_read(near):
                fixes.insert(0, _renaming(key, near, name))
    elif isinstance(fact.holder, Class):
        # Code that is not followed may add to a class.
        return
    is_sure = isinstance(fact.holder, Instance) and FIELDS in fact.holder.slots
    severity = Severity.ERROR if is_sure and not report.is_on_undecided_branch else Severity.WARNING
    other = fact.other_file_with(name)
    if other and not (near and is_slip_in_file and not fact.other_file_with(near)):
        message = ELSEWHERE.format(message=message, file=other)
        report.memory[declared] = other
    # From then on, it is in doubt whether the script is run with this file at all.
    if declared in report.memory:
        severity, fixes = Severity.INFORMATION, []
    report.add(severity, fact.site, message, [note], fixes)


@RULE.on(KeyRefused)
def check_field(fact: KeyRefused, report: Report) -> None:
    message = NO_FIELD.format(owner=fact.owner, name=shortened(fact.name))
    near = _nearest(fact.name, fact.fields)
    report.add(
        Severity.ERROR,
        fact.site,
        NEAREST.format(message=message, near=near) if near else message,
        [(fact.key, KEY.format(name=shortened(fact.name)))],
        [_renaming(fact.key, fact.name, near) if near else None],
    )


@RULE.on(KeyReadAsAttribute)
def check_attribute(fact: KeyReadAsAttribute, report: Report) -> None:
    site, node, item = fact.site, fact.site.node, f'["{fact.name}"]'
    if not isinstance(node, tree.Attribute) or report.context.release_guarded:
        return
    dotted = site.at(tree.Node(node.end - len(fact.name) - 1, node.end))
    # Inside an f-string, the quotes might clash.
    is_plain = dotted.text[0] == "." and not any(
        isinstance(each, tree.FormattedString) for each in enclosing(site)
    )
    fix = Fix(WRITE.format(text=item), replace(dotted, item) if is_plain else None)
    message = AS_ATTRIBUTE.format(name=fact.name)
    report.add(Severity.WARNING, site, message, [(fact.declared, DECLARED)], [fix])

"""Wording and reporting that the rules of training share."""

from __future__ import annotations

from collections.abc import Iterable

from msls.fixes.fix import Fix
from msls.interpreter.state.layers import construction_of
from msls.interpreter.state.parameters import Identity
from msls.knowledge.behaviours import ALWAYS_RAISES
from msls.knowledge.effects import Behaviour
from msls.rules.finding import Severity
from msls.rules.report import Note, Report
from msls.rules.wording import quoted
from msls.syntax import tree
from msls.text.language import Text
from msls.text.spelling import close_names
from msls.values.base import Site, Value

OPTIMIZER_MADE = Text("the optimizer is made here", "优化器在此处创建")
MODEL_MADE = Text("the `Model` is made here", "`Model` 在此处创建")
DATA_MADE = Text("the data set comes from here", "数据集来自此处")
RENAME = Text("write `{name}`", "改为 `{name}`")
_SUGGESTION = Text("{message}; did you mean `{name}`?", "{message}；是否想写 `{name}`？")


def raises(
    report: Report,
    site: Site,
    message: Text,
    notes: Iterable[Note] = (),
    fixes: Iterable[Fix | None] = (),
    behaviour: Behaviour = ALWAYS_RAISES,
) -> None:
    """A test that could not be decided may be what keeps these values away."""
    at_most = Severity.ERROR
    if report.is_on_undecided_branch:
        at_most = Severity.INFORMATION if report.context.alone else Severity.WARNING
    report.fault(behaviour, site, message, notes, fixes, at_most)


def label(report: Report, weight: Identity) -> str:
    """A Parameter's name, or else the code that makes it."""
    return report.query.name_of(weight.tensor) or (quoted(weight.origin) if weight.origin else "?")


def argument_site(instance: Value, name: str) -> Site | None:
    made = construction_of(instance)
    return made.site_of(name) if made else None


def nearest(name: str, choices: Iterable[str]) -> str | None:
    by_lower = {choice.lower(): choice for choice in choices}
    close = close_names(name.lower(), by_lower, 0.7)
    return by_lower[close[0]] if close else None


def suggesting(message: Text, name: str | None) -> Text:
    return _SUGGESTION.format(message=message, name=name) if name else message


def entry_site(dictionary: Value, key: str, of_key: bool = False) -> Site | None:
    """Where a dict's value, or its key, is written in its display."""
    made = dictionary.origin
    if made is None or not isinstance(made.node, tree.DictDisplay):
        return None
    for name, value in zip(made.node.keys, made.node.values):
        if isinstance(name, tree.Constant) and name.value == key:
            return made.at(name if of_key else value)
    return None

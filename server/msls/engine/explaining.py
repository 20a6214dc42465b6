"""Explains a log: each failure's cause, the user's own line, the repair and the rule."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from enum import Enum
from pathlib import Path
from typing import IO, TYPE_CHECKING, NamedTuple

from msls.project.files import Files
from msls.project.workspace import Project
from msls.text.language import Text

if TYPE_CHECKING:
    from msls.engine.logs.places import Place

UNKNOWN_LOG = Text("msls does not know this log.", "msls 无法识别这段日志。")
MEANING = Text("Meaning", "含义")
YOUR_LINE = Text("Your line", "你的代码行")
REPAIR = Text("Repair", "修复")
RULE = Text("Rule", "规则")
_ERROR = Text("Error", "错误")
_NOTE = Text("Note", "说明")
_BASIS = Text("Basis", "依据")
_RAISED_AT = Text("Raised at", "报错位置")
_SEE = Text("See", "参见")
_NOTED = Text("{label} ({note})", "{label}（{note}）")

_MAX_FAILURES = 3


class Basis(Enum):
    """What an explanation rests on. The names are those of the JSON."""

    CODE = Text("the message and your code agree", "错误信息与你的代码相互印证")
    LINE = Text("the message and the line that it quotes agree", "错误信息与其引用的代码行相互印证")
    MESSAGE = Text("the message alone", "仅依据错误信息")


class Cause(NamedTuple):
    meaning: Text
    repair: Text
    rule: str | None
    basis: Basis
    notes: tuple[Text, ...] = ()
    related: tuple[tuple[Place, Text], ...] = ()


class ExplainedFailure(NamedTuple):
    """`places` are where to make the repair, and `raised_at` is given if it failed elsewhere."""

    error: str
    cause: Cause | None
    places: list[Place]
    raised_at: Place | None = None

    def rows(self) -> Iterator[tuple[Text, Text]]:
        """Labels and texts, as both front doors show them."""
        if self.error:
            yield _ERROR, Text(self.error, self.error)
        if self.cause:
            yield MEANING, self.cause.meaning
            yield from ((_NOTE, note) for note in self.cause.notes)
            yield REPAIR, self.cause.repair
            yield _BASIS, self.cause.basis.value

    def labelled_places(self) -> Iterator[tuple[Text, Place]]:
        yield from ((YOUR_LINE, place) for place in self.places)
        for place, note in self.cause.related if self.cause else ():
            yield _NOTED.format(label=_SEE, note=note), place
        if self.raised_at:
            yield _RAISED_AT, self.raised_at


class ExplainedLog(NamedTuple):
    failures: list[ExplainedFailure]

    @property
    def explanations(self) -> list[Cause]:
        return [each.cause for each in self.failures if each.cause]

    @property
    def places(self) -> list[Place]:
        found = (place for each in self.failures for place in (*each.places, each.raised_at))
        return list(dict.fromkeys(filter(None, found)))


def explain(
    log: IO[bytes], files: Files, folders: Sequence[Path], project_of: Callable[[Path], Project]
) -> ExplainedLog:
    """`folders` say where to look for the files that the log names."""
    # Imported late: the server should answer `initialize` before it loads the interpreter.
    from msls.engine.logs.inquiry import Inquiry
    from msls.knowledge.logs import failures_in
    from msls.knowledge.logs.excerpt import excerpt_of

    failures = failures_in(excerpt_of(log))
    # The first is often the cause of the others, and the last is what ended the run.
    failures[_MAX_FAILURES - 1 : -1] = []
    inquiry = Inquiry(files, folders, project_of)
    explained = {(each.cause, *each.places): each for each in map(inquiry.explain, failures)}
    return ExplainedLog([each for each in explained.values() if any(each)])

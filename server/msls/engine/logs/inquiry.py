"""One failure's cause: from the code if that bears the message out, else from the message."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from msls.engine.explaining import Basis, Cause, ExplainedFailure
from msls.engine.logs.agreement import behind
from msls.engine.logs.calls import calls_named, failing_call, notes_on
from msls.engine.logs.deferred import earlier_call
from msls.engine.logs.evidence import Analyser, Evidence
from msls.engine.logs.places import Finder, Place, place_at, statement_at
from msls.knowledge.logs import Failure, Reading, Topic, read
from msls.project.files import Files
from msls.project.source import Source
from msls.project.workspace import Project
from msls.rules.finding import Finding, Severity, Span
from msls.rules.report import span_of
from msls.syntax import tree
from msls.text.language import Text, joined

_MAX_FRAMES = 30
_MAX_ERROR = 300
_MAX_OTHER_FAULTS = 2
# With no traceback to go by, a folder of so few scripts is analysed.
_MAX_SCRIPTS = 5
_SEE_RULE = Text(
    "Change what is named above. The rule's page has an example.",
    "修改上面指出的内容。规则页面中有示例。",
)
_LEADS_TO = Text("{root} That leads to the error: {symptom}", "{root}由此导致了这个错误：{symptom}")
_OTHER_FAULT = Text(
    "The line also has a fault that this message does not bear out ({code}): {fault}",
    "该行还有一处问题，但这条错误信息不能印证它（{code}）：{fault}",
)
_RUNS_AHEAD = Text(
    "PyNative runs ahead of its kernels, so the traceback ends at a later line than the call "
    "that failed. `set_context(pynative_synchronize=True)` makes the failing call itself raise.",
    "PyNative 是异步执行的，因此回溯指向的是出错调用之后的某一行。"
    "设置 `set_context(pynative_synchronize=True)` 可让出错的调用当场报错。",
)


class Inquiry:
    def __init__(
        self, files: Files, folders: Sequence[Path], project_of: Callable[[Path], Project]
    ) -> None:
        self._files = files
        self._folders = folders
        self._finder = Finder(files, folders)
        self._analyser = Analyser(project_of)

    def explain(self, failure: Failure) -> ExplainedFailure:
        """An error that was raised in handling another is often only a wrapper for it."""
        explained = self._explain(failure)
        earlier = failure.handling
        for _ in range(3):
            if earlier is None or (explained.cause and explained.cause.basis is not Basis.MESSAGE):
                break
            if earlier.kind == failure.kind or not explained.cause:
                other = self._explain(earlier._replace(frames=failure.frames + earlier.frames))
                is_better = other.cause and not (
                    explained.cause and other.cause.basis is Basis.MESSAGE
                )
                explained = other if is_better else explained
            earlier = earlier.handling
        return explained

    def _explain(self, failure: Failure) -> ExplainedFailure:
        frames = failure.trail
        frames[_MAX_FRAMES:-1] = []
        trail = self._finder.places(frames)
        nearest = self._finder.places(failure.nearest)
        statements = [self._statement(place) for place in trail]
        reading = read(failure, self._text(statements[0]) if trail and statements[0] else "")
        error = _error_of(failure)
        if reading is None and not (failure.kind and trail):
            return ExplainedFailure(error, None, nearest)
        first, statement = None, next(iter(statements), None)
        for evidence in self._evidence(failure, trail):
            first = first or evidence
            if finding := behind(failure, reading, evidence, statements):
                root = self._analyser.root_of(finding, evidence, failure)
                return self._from_finding(error, root or finding, finding, reading, nearest)
        if trail and trail[0].path is None and trail[0].text and self._folders:
            quoted = self._analyser.of_line(trail[0].text, self._folders[0], failure)
            whole = Span(quoted.source.path, 0, len(quoted.source.text))
            if reading and (finding := behind(failure, reading, quoted, [whole])):
                return ExplainedFailure(error, _cause(finding, reading, Basis.LINE), nearest)
            first, statement = quoted, whole
        if reading is None:
            return ExplainedFailure(error, None, nearest)
        return self._from_message(failure, reading, first, statement, nearest)

    def _evidence(self, failure: Failure, trail: list[Place]) -> Iterator[Evidence]:
        """Of the script that was run, and then of the file that failed."""
        at_hand = [place for place in trail if place.path]
        top = next((each for each in failure.frames if each.is_own), None)
        ends = at_hand[-1:] + [each for each in at_hand[:1] if each.path != at_hand[-1].path]
        for place in ends:
            is_script = top and top.function == "<module>" and place is trail[-1]
            if place.path and (source := self._files.source(place.path)):
                yield self._analyser.of_file(source, failure, place.span if is_script else None)
        scripts = self._finder.neighbours(".py") if failure.kind and not trail else []
        for source in scripts if len(scripts) <= _MAX_SCRIPTS else ():
            yield self._analyser.of_file(source, failure)

    def _from_finding(
        self,
        error: str,
        finding: Finding,
        symptom: Finding,
        reading: Reading | None,
        nearest: list[Place],
    ) -> ExplainedFailure:
        place = self._place(finding.span)
        notes = {self._place(note.span): note.message for note in reversed(finding.related)}
        shown = {each.span for each in (place, *nearest[:1]) if each}
        related = [(at, note) for at, note in notes.items() if at and at.span not in shown]
        cause = _cause(finding, reading, Basis.CODE)._replace(related=tuple(reversed(related)))
        if symptom is not finding:
            meaning = _LEADS_TO.format(root=cause.meaning, symptom=_sentence(symptom.message))
            cause = cause._replace(meaning=meaning)
        return _placed(error, cause, place, nearest)

    def _from_message(
        self,
        failure: Failure,
        reading: Reading,
        evidence: Evidence | None,
        statement: Span | None,
        nearest: list[Place],
    ) -> ExplainedFailure:
        error = _error_of(failure)
        late: tuple[Text, ...] = (_RUNS_AHEAD,) if failure.is_deferred else ()
        cause = Cause(reading.meaning, reading.repair, reading.rule, Basis.MESSAGE, late)
        if evidence is None:
            return ExplainedFailure(error, cause, nearest)
        if reading.topic & Topic.PIPELINE or not statement:
            named = _only_mention(evidence, reading)
            return _placed(error, cause, self._place(named) if named else None, nearest)
        source = self._files.source(statement.path)
        earlier = source and earlier_call(failure, reading, evidence, source, statement)
        place = self._place(earlier) if earlier else None
        if place and place.span != nearest[0].span:
            late, statement = (_RUNS_AHEAD,), self._statement(place) or statement
        call = failing_call(evidence, reading, statement)
        notes = notes_on(call, evidence, reading) if call else []
        # Of a line that is only quoted, too much is guessed to claim a fault without the message.
        notes += _other_faults(evidence, statement) if source else []
        return _placed(error, cause._replace(notes=(*notes, *late)), place, nearest)

    def _statement(self, place: Place) -> Span | None:
        source = self._files.source(place.path) if place.path else None
        return statement_at(source, place.span) if source and place.span else None

    def _place(self, span: Span) -> Place | None:
        source = self._files.source(span.path)
        return place_at(source, span.start) if source else None

    def _text(self, span: Span) -> str:
        source = self._files.source(span.path)
        return source.text[span.start : span.end] if source else ""


def _error_of(failure: Failure) -> str:
    said = re.split(r" In file | More details please", failure.said)[0] if failure.kind else ""
    return said if len(said) <= _MAX_ERROR else said[: _MAX_ERROR - 1] + "…"


def _cause(finding: Finding, reading: Reading | None, basis: Basis) -> Cause:
    titles = [fix.title for fix in finding.fixes]
    if titles:
        repair = _sentence(joined(titles, Text("; or ", "；或")))
    else:
        repair = reading.repair if reading and reading.rule == finding.code else _SEE_RULE
    return Cause(_sentence(finding.message), repair, finding.code, basis)


def _sentence(text: Text) -> Text:
    english = re.sub(r"^[a-z](?=[a-z]* )", lambda first: first[0].upper(), text.en)
    return Text(re.sub(r"(?<![.?])$", ".", english), re.sub(r"(?<![。？])$", "。", text.zh))


def _placed(
    error: str, cause: Cause, place: Place | None, nearest: list[Place]
) -> ExplainedFailure:
    if place is None or any(each.span == place.span for each in nearest[:1]):
        return ExplainedFailure(error, cause, nearest)
    return ExplainedFailure(error, cause, [place], nearest[0] if nearest else None)


def _other_faults(evidence: Evidence, statement: Span) -> list[Text]:
    faults = (
        _OTHER_FAULT.format(code=each.code, fault=_sentence(each.message))
        for each in evidence.findings
        if each.severity is Severity.ERROR and statement.contains(each.span)
    )
    return list(dict.fromkeys(faults))[:_MAX_OTHER_FAULTS]


def _only_mention(evidence: Evidence, reading: Reading) -> Span | None:
    """The one place that has the transform, or the column, that the message names."""
    spans = {span_of(each.call.site) for each in calls_named(evidence, reading.operator)}
    spans |= set(_strings(evidence.source, reading.name))
    spans = {each for each in spans if not any(each != o and each.contains(o) for o in spans)}
    return spans.pop() if len(spans) == 1 else None


def _strings(source: Source, text: str) -> Iterator[Span]:
    for node in source.index.of_kind(tree.Constant) if text else ():
        if node.value == text:
            yield Span(source.path, node.start, node.end)

"""Runs the interpreter over one file, with every rule watching."""

from __future__ import annotations

import os
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from msls.engine.apis import api_of
from msls.engine.dispatch import checks_for
from msls.engine.run import Conditions, Dependencies, RecordingReader, RunResult, digest_of_use
from msls.engine.stack import allow_deep_recursion, with_deep_stack
from msls.interpreter import entry
from msls.interpreter.facts.api import BuiltinCalled
from msls.interpreter.models.hooks import Interpreter
from msls.interpreter.models.machine import Platform
from msls.interpreter.python.machine import Options
from msls.interpreter.query import Query
from msls.project.source import Source
from msls.rules import all_rules
from msls.rules.finding import Finding, Severity, Span
from msls.rules.report import Report, span_of
from msls.rules.source import internal_error, not_analysed, syntax_error
from msls.text.language import Text
from msls.values.base import Site, Value
from msls.values.fact import Fact
from msls.values.settings import Overrides

_PLAIN = Options()
_CRASH = Text(
    "msls failed in {part}, so findings may be missing: {error}",
    "msls 在 {part} 中出错，可能漏报：{error}",
)


class Analysis:
    """One run. `watch` lets a feature other than the rules see the facts too."""

    def __init__(
        self,
        source: Source,
        reader: RecordingReader,
        conditions: Conditions,
        options: Options = _PLAIN,
    ) -> None:
        allow_deep_recursion()
        self._source = source
        self.options = options
        # The files in which a rule saw a fact. It may then have asked about any part of them.
        self._examined: set[Source] = set()
        # Called at each fact. It may raise, to abandon the run.
        self.checkpoint: Callable[[], None] | None = None
        self.traces_settings = True
        # False leaves out the second run of a script, the one with its defaults assumed.
        self.runs_defaults = True
        self.defaults_found_more = False
        self._conditions = conditions
        self._reader = reader
        self._findings: dict[tuple[Span, str, bool], Finding] = {}
        self.watched: dict[type[Fact], list[Callable[[Any], None]]] = {}
        self._observers: dict[type[Fact], list[Callable[[Any], None]]] = {}
        self._unless_guarded: list[tuple[Finding, list[Site]]] = []
        release, mode, device, installed, arguments, upgrade_from = conditions
        options = options._replace(arguments=dict(arguments).get(source.path, ()))
        api = api_of(release, installed)
        self.machine = Interpreter(
            reader, source, options, self, Platform(release, api, mode, device, upgrade_from)
        )
        self.machine.files_saved_by = self._files_saved_by
        self._saved_by: dict[Source, Mapping[str, Value]] = {}
        self.query = Query(self.machine)
        self._checks = checks_for(api)
        self._reports = {
            code: Report(
                code,
                self.query,
                self._keep,
                self.machine.note_raise,
                rule.result_stands,
            )
            for code, rule in all_rules().items()
        }

    @property
    def findings(self) -> list[Finding]:
        for finding, entrances in self._unless_guarded:
            if self.machine.coverage.called_under_guard.isdisjoint(entrances):
                self._keep(finding)
        return [
            each._replace(severity=Severity.INFORMATION)
            if each.span in self._reports[each.code].meant
            else each
            for each in self._findings.values()
        ]

    def watch(self, kind: type[Fact], observe: Callable[[Any], None]) -> None:
        """A call that repeats an earlier one gives no facts, unless `follow_every_call` asks."""
        self.watched[kind] = self._observers.setdefault(kind, [])
        self.overhear(kind, observe)

    def overhear(self, kind: type[Fact], observe: Callable[[Any], None]) -> None:
        """Only the facts that the rules get anyway. The interpreter gives up no short cut."""
        self._observers.setdefault(kind, []).append(observe)

    @property
    def dependencies(self) -> Dependencies:
        return self._reader.dependencies

    def follow_every_call(self) -> None:
        self.machine.memo.is_on = False

    def run_script(self) -> None:
        """Only the file's top level, and what that calls."""
        with self._surviving("the interpreter"):
            entry.run_script(self.machine)

    def run(self) -> RunResult:
        return with_deep_stack(self._run)

    def _run(self) -> RunResult:
        self.run_script()
        called = set(map(span_of, self.machine.coverage.called))
        if self.machine.coverage.met_defaults and self.runs_defaults:
            without = dict(self._findings)
            called |= self._run_with_defaults()
            self.defaults_found_more = self._findings != without
        with self._surviving("the interpreter"):
            entry.run_definitions_alone(self.machine)
        self._report_syntax()
        findings = self.findings
        self._reader.dependencies.uses = self._light_uses(findings)
        return RunResult(findings, sorted(called), self._reader.dependencies)

    def _light_uses(self, findings: list[Finding]) -> dict[Path, tuple[list[str], str]]:
        """With these, an edit to a definition that the run did not use leaves its result valid."""
        self._examined |= self.machine.coverage.scanned
        cited = {at.path for f in findings for at in (f.span, *(note.span for note in f.related))}
        return {
            source.path: (sorted(used), digest_of_use(source, sorted(used)))
            for source, used in self.machine.coverage.parsed.items()
            if source not in self._examined and source is not self._source
            if source.path not in cited and "global " not in source.text
        }

    def _report_syntax(self) -> None:
        problems = self._source.module.problems(self.options.focus)
        for problem in syntax_error.worth_telling(problems, self._source):
            rule, severity = (
                (not_analysed.RULE, Severity.INFORMATION)
                if problem.is_valid_python
                else (syntax_error.RULE, Severity.ERROR)
            )
            span = Span(self._source.path, problem.start, problem.end)
            self._keep(Finding(span, rule.code, severity, problem.message))

    def _run_with_defaults(self) -> set[Span]:
        """The script once more, as it runs with no arguments. Gives the functions that it calls."""
        again = self._assuming({})
        findings = again.findings
        if findings and self.traces_settings and self.options.focus is None:
            with self._surviving("the search for settings"):
                findings = again._traced({finding[:2] for finding in self.findings}, self._assuming)
        for finding in findings:
            self._keep(finding)
        return set(map(span_of, again.machine.coverage.called))

    def _assuming(self, overrides: Overrides) -> Analysis:
        options = self.options._replace(assumes_defaults=True, overrides=overrides)
        again = Analysis(self._source, self._reader, self._conditions, options)
        again.checkpoint, again._saved_by = self.checkpoint, self._saved_by
        again.run_script()
        self._examined |= again._examined | again.machine.coverage.scanned
        for source, used in again.machine.coverage.parsed.items():
            self.machine.coverage.parsed[source] |= used
        return again

    def _files_saved_by(self, script: Source) -> Mapping[str, Value]:
        """By another script, as it runs with its defaults."""
        if script not in self._saved_by:
            other = Analysis(script, self._reader, self._conditions, Options(assumes_defaults=True))
            other.checkpoint, other.machine.files_saved_by = self.checkpoint, None
            other.run_script()
            self._examined.update(
                module.source for module in other.machine.process.modules.values()
            )
            self._saved_by[script] = other.machine.saved_files.attributes
        return self._saved_by[script]

    def _traced(
        self, known_anyway: set[tuple[Span, str]], run: Callable[[Overrides], Analysis]
    ) -> list[Finding]:
        from msls.engine.blame import Blame, Outcome

        def outcome(analysis: Analysis) -> Outcome:
            machine = analysis.machine
            return Outcome(analysis.findings, machine.coverage.called, entry.steps_taken(machine))

        settings = list(self.machine.coverage.settings.values())
        blame = Blame(outcome(self), settings, lambda overrides: outcome(run(overrides)))
        return blame.traced(known_anyway)

    def emit(self, fact: Fact) -> None:
        if self.checkpoint is not None:
            self.checkpoint()
        kind = type(fact)
        self._examined.add(self.machine.frame.module.source)
        for code, check in self._checks[fact.name if type(fact) is BuiltinCalled else kind]:
            try:
                check(fact, self._reports[code])
            except Exception as error:
                self._report_crash(code, error)
        for observe in self._observers.get(kind, ()) if self._observers else ():
            observe(fact)

    @contextmanager
    def _surviving(self, part: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self._report_crash(part, error)

    def _report_crash(self, part: str, error: Exception) -> None:
        if os.environ.get("MSLS_DEBUG"):
            traceback.print_exception(type(error), error, error.__traceback__)
        self._keep(crash_finding(self._source.path, part, repr(error)[:200]))

    def _keep(self, finding: Finding, entrances: list[Site] | None = None) -> None:
        """`entrances` are functions that void the finding if a test of the release calls one."""
        if entrances:
            self._unless_guarded.append((finding, entrances))
            return
        key = (finding.span, finding.code, finding.provisional)
        if key not in self._findings or finding.outranks(self._findings[key]):
            self._findings[key] = finding


def crash_finding(path: Path, part: str, error: str) -> Finding:
    message = _CRASH.format(part=part, error=error)
    return Finding(Span(path, 0, 0), internal_error.RULE.code, Severity.INFORMATION, message)

"""Tries fixes: a fix holds if analysing its result removes its finding and adds no fault.

A fault that the finding merely hid is not held against the fix. To tell, the fixed code is
analysed once more with the result of the mended expression unknown, as it was before: what was
hidden goes away again, and what the fix broke stays.
"""

from __future__ import annotations

import os
import traceback
from collections.abc import Iterable, Mapping, Sequence
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

from msls.engine.offers import Inquiry, Offer, may_harm_others
from msls.engine.pool import Runner
from msls.engine.run import RunResult
from msls.fixes.statements import enclosing
from msls.fixes.validity import parses_as_well
from msls.project.source import Source
from msls.rules.finding import Finding, OfferedFix, Severity, Span
from msls.rules.source import internal_error
from msls.syntax import tree
from msls.text.edits import Edit, span_after, span_before
from msls.values.base import Site

# So many fixes of a file that may harm others are tried one by one, and more together first.
_TRIED_APART = 3
# How many more faults of one call may come to light in turn, each with a fix of its own.
_MAX_FOLLOW_UPS = 3
_UNKNOWN_FUNCTION = "_msls_unknown"


class _Verdict(IntEnum):
    FAILS = 0
    # Its statement still raises, for another reason.
    INCOMPLETE = 1
    UNCOVERS = 2
    CLEAN = 3


def answer(runner: Runner, inquiry: Inquiry) -> RunResult:
    """The findings of the offers with the fixes that hold, and all that this rests on."""
    bench = _Bench(runner)
    trials = _Trials(bench, {}, dict(inquiry.before), _MAX_FOLLOW_UPS)
    verdicts: dict[Offer, _Verdict] = {}
    for batch in _batches(inquiry.offers):
        try:
            verdicts.update(trials.judge(batch))
        except Exception:
            # It costs these fixes, and not the findings.
            if os.environ.get("MSLS_DEBUG"):
                traceback.print_exc()
    by_finding: dict[Finding, dict[OfferedFix, _Verdict]] = {}
    for offer in inquiry.offers:
        by_finding.setdefault(offer.finding, {})[offer.fix] = verdicts.get(offer, _Verdict.FAILS)
    findings = [each._replace(fixes=_holding(fixes)) for each, fixes in by_finding.items()]
    bench.reader.dependencies.uses = {}
    return RunResult(findings, [], bench.reader.dependencies)


def _holding(verdicts: Mapping[OfferedFix, _Verdict]) -> tuple[OfferedFix, ...]:
    """What one repair leaves no trace of was not merely hidden, whatever another uncovers."""
    least = _Verdict.CLEAN if _Verdict.CLEAN in verdicts.values() else _Verdict.INCOMPLETE
    return tuple(
        fix._replace(safe=fix.safe and verdict > _Verdict.INCOMPLETE)
        for fix, verdict in verdicts.items()
        if verdict >= (_Verdict.INCOMPLETE if fix.safe else least)
    )


def _batches(offers: Sequence[Offer]) -> list[list[Offer]]:
    """Offers go together if they are alike, are for different findings, and do not collide."""
    is_few = sum(may_harm_others(*offer[:2]) for offer in offers) <= _TRIED_APART
    apart, batches = [], list[list[Offer]]()
    for offer in offers:
        if is_few and may_harm_others(*offer[:2]):
            apart.append([offer])
        elif batch := next((each for each in batches if _goes_with(offer, each)), None):
            batch.append(offer)
        else:
            batches.append([offer])
    return batches + apart


def _goes_with(offer: Offer, batch: list[Offer]) -> bool:
    edits = offer.fix.edits
    is_alike = len({(each.path, each.runs, each.fix.safe) for each in (offer, batch[0])}) == 1
    return is_alike and not any(
        other.finding is offer.finding
        or any(theirs.collides_with(edit) for theirs in other.fix.edits for edit in edits)
        for other in batch
    )


class _Bench:
    """Analyses drafts in the place of files. One reader records what all of the runs ask."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self.reader = runner.reader()

    def findings(self, run: Path, drafts: Mapping[Path, Source]) -> list[Finding]:
        source = self.source(run, drafts)
        if source is None:
            return []
        analysis = self._runner.analysis(source, reader=self.reader)
        analysis.traces_settings = False
        return analysis.run().findings

    def source(self, path: Path, drafts: Mapping[Path, Source]) -> Source | None:
        self.reader.drafts = drafts
        return self.reader.source(path)


class _Draft:
    """The project with one file edited."""

    def __init__(self, base: Mapping[Path, Source], source: Source, edits: Iterable[Edit]) -> None:
        self._edits = sorted(set(edits))
        self.source = source.edited(self._edits)
        self.sources = {**base, source.path: self.source}

    def before(self, span: Span) -> Span:
        is_moved = span.path == self.source.path
        return Span(span.path, *span_before(self._edits, *span[1:])) if is_moved else span

    def after(self, span: Span) -> Span:
        is_moved = span.path == self.source.path
        return Span(span.path, *span_after(self._edits, *span[1:])) if is_moved else span

    def earlier_self(self, finding: Finding, before: Iterable[Finding]) -> Finding | None:
        """Which of the findings before the edits it is. Only a moved one goes by its words."""
        span = self.before(finding.span)
        alike = [each for each in before if each.code == finding.code]
        same = [each for each in alike if each.span == span] or [
            each for each in alike if _touch(each.span, span) and each.message == finding.message
        ]
        if not same and span.start == span.end:
            same = [each for each in alike if each.message == finding.message]
        return max(same, key=lambda each: each.severity, default=None)


class _Place(NamedTuple):
    """The code around a span: its own expression or call, and its simple statement."""

    expression: Span | None
    statement: Span


class _Trials:
    """Judges offers for the project as `base` has it, where the runs find `before`."""

    def __init__(
        self,
        bench: _Bench,
        base: Mapping[Path, Source],
        before: Mapping[Path, Sequence[Finding]],
        follow_ups: int,
    ) -> None:
        self._bench = bench
        self._base = base
        self._before = before
        self._follow_ups = follow_ups

    def judge(self, batch: Sequence[Offer]) -> dict[Offer, _Verdict]:
        verdict, suspects = self._try(batch)
        if len(batch) == 1 or (verdict >= _Verdict.UNCOVERS and not suspects):
            return dict.fromkeys(batch, verdict)
        rest = [offer for offer in batch if offer not in suspects]
        middle = len(batch) // 2
        parts = (
            [*([each] for each in suspects), rest] if suspects else [rest[:middle], rest[middle:]]
        )
        return {o: v for part in parts if part for o, v in self.judge(part).items()}

    def _try(self, batch: Sequence[Offer]) -> tuple[_Verdict, list[Offer]]:
        """The verdict on all together, and the offers that leave a fault in their statements."""
        draft = self._draft(batch)
        if draft is None:
            return _Verdict.FAILS, []
        runs = batch[0].runs
        after = {run: self._bench.findings(run, draft.sources) for run in runs}
        left = {run: self._left(batch, draft, run, after[run]) for run in runs}
        faults = list(dict.fromkeys(fault for each in left.values() for fault in each))
        lasting = [each for found in after.values() for each in found if _lasts(each)]
        stuck = [o for o in batch if o.fix.safe and any(self._near(o, draft, lasting))]
        if stuck and len(batch) > 1:
            return _Verdict.FAILS, stuck
        if not faults:
            return _Verdict.INCOMPLETE if stuck else _Verdict.CLEAN, []
        near = {offer: self._near(offer, draft, faults) for offer in batch}
        suspects = [offer for offer in batch if any(near[offer])]
        if suspects and len(batch) > 1:
            return _Verdict.FAILS, suspects
        in_call, in_statement = near[batch[0]]
        # A rule may report only the first of a slip's repeats.
        mended = {(offer.finding.code, offer.finding.message) for offer in batch}
        known = in_call + [each for each in faults if (each.code, each.message) in mended]
        caused = [
            fault for run in runs for fault in self._not_hidden(batch, draft, run, left[run], known)
        ]
        if not set(caused) <= set(in_statement):
            return _Verdict.FAILS, []
        verdict = _Verdict.INCOMPLETE if stuck else _Verdict.UNCOVERS
        if to_follow := list(dict.fromkeys(in_call + caused)):
            verdict = min(verdict, self._followed_up(batch[0], draft, to_follow, after))
        return verdict, []

    def _draft(self, batch: Sequence[Offer]) -> _Draft | None:
        source = self._bench.source(batch[0].path, self._base)
        edits = [offer.fix.edits for offer in batch]
        if source is None or not all(each and source.accepts(each) for each in edits):
            return None
        draft = _Draft(self._base, source, (edit for each in edits for edit in each))
        return draft if parses_as_well(source, draft.source) else None

    def _left(
        self, batch: Sequence[Offer], draft: _Draft, run: Path, after: list[Finding]
    ) -> list[Finding]:
        """The findings that were to go and have not, and the errors and warnings that are new."""
        to_go = {offer.finding[:2] for offer in batch}
        left = []
        for finding in after:
            earlier = draft.earlier_self(finding, self._before.get(run, ()))
            if earlier and earlier[:2] in to_go:
                is_left = finding.severity >= min(earlier.severity, Severity.WARNING)
            else:
                is_left = _is_fault(finding) and (
                    not earlier or finding.severity > earlier.severity
                )
            if is_left:
                left.append(finding)
        return left

    def _near(
        self, offer: Offer, draft: _Draft, faults: list[Finding]
    ) -> tuple[list[Finding], list[Finding]]:
        """The faults that leave the mended call raising, and those that leave its statement so."""
        own = draft.after(offer.finding.span)
        if not any(fault.span.path == own.path for fault in faults):
            return [], []
        expression, statement = self._place(own, draft)
        in_call: list[Finding] = []
        in_statement: list[Finding] = []
        for fault in faults:
            if fault.code == offer.finding.code and _touch(fault.span, own):
                in_call.append(fault)
            elif fault.raises and statement.contains(fault.span):
                is_same = self._place(fault.span, draft).expression == expression
                (in_call if is_same else in_statement).append(fault)
        return in_call, in_statement

    def _followed_up(
        self, offer: Offer, draft: _Draft, faults: list[Finding], after: dict[Path, list[Finding]]
    ) -> _Verdict:
        """A call may have several faults, of which one shows at a time. Each must have a fix."""
        if not self._follow_ups or any(each.message == offer.finding.message for each in faults):
            return _Verdict.FAILS
        written = [draft.after(Span(offer.path, *edit[:2])) for edit in offer.fix.edits]

        def leaves_alone(each: Offer) -> bool:
            edits = [Span(each.path, *edit[:2]) for edit in each.fix.edits]
            return not any(_overlap(edit, ours) for edit in edits for ours in written)

        trials = _Trials(self._bench, draft.sources, after, self._follow_ups - 1)
        verdict = _Verdict.UNCOVERS
        for fault in faults:
            offers = filter(leaves_alone, (Offer(fault, fix, offer.runs) for fix in fault.fixes))
            verdicts = ((each.fix, trials.judge([each])[each]) for each in offers)
            fix, found = next((pair for pair in verdicts if pair[1]), (None, _Verdict.FAILS))
            verdict = min(verdict, found if fix and fix.safe else min(found, _Verdict.INCOMPLETE))
        return verdict

    def _not_hidden(
        self,
        batch: Sequence[Offer],
        draft: _Draft,
        run: Path,
        left: list[Finding],
        but: list[Finding],
    ) -> list[Finding]:
        """The faults that are there even where the mended expressions give nothing known."""
        faults = [each for each in left if each not in but]
        raising = {each[:2] for each in self._before.get(run, ()) if each.raises}
        hiding = [offer.finding.span for offer in batch if offer.finding[:2] in raising]
        if not faults or not hiding:
            return faults
        spans = {self._place(draft.after(span), draft).expression for span in hiding}
        source = self._bench.source(hiding[0].path, draft.sources)
        if None in spans or source is None:
            # What is no expression, such as a signature or an import, may have hidden anything.
            return []
        control = _Draft(draft.sources, source, _made_unknown(filter(None, spans)))
        found = self._bench.findings(run, control.sources)
        lasting = {control.earlier_self(f, faults) for f in found if _is_fault(f)}
        return [each for each in faults if each in lasting]

    def _place(self, span: Span, draft: _Draft) -> _Place:
        source = self._bench.source(span.path, draft.sources)
        nodes = enclosing(Site(source, tree.Node(span.start, span.end))) if source else []
        last = max((n for n, node in enumerate(nodes) if isinstance(node, tree.Stmt)), default=None)
        if last is None or last == len(nodes) - 1:
            return _Place(None, span)
        statement, inner = nodes[last], nodes[last + 1 :]
        is_target = any(inner[0] is each for each in _targets(statement))
        operations = [node for node in inner if isinstance(node, (tree.Call, tree.Binary))]
        chosen = operations[-1] if operations else inner[0]
        is_value = isinstance(chosen, tree.Expr) and not (is_target and chosen is inner[0])
        whole = inner[0] if hasattr(statement, "body") else statement
        expression = Span(span.path, chosen.start, chosen.end) if is_value else None
        return _Place(expression, Span(span.path, whole.start, whole.end))


def _is_fault(finding: Finding) -> bool:
    """A crash of the analysis proves nothing of a fix."""
    return finding.severity > Severity.INFORMATION or finding.code == internal_error.RULE.code


def _lasts(finding: Finding) -> bool:
    """Whether it would still raise after `--fix`."""
    is_serious = finding.severity > Severity.INFORMATION
    return finding.raises and is_serious and not any(fix.safe for fix in finding.fixes)


def _targets(statement: tree.Node) -> tuple[object, ...]:
    return (*getattr(statement, "targets", ()), getattr(statement, "target", None))


def _made_unknown(spans: Iterable[Span]) -> list[Edit]:
    """Passes each expression through a function that does not exist."""
    texts: dict[int, str] = {}
    for span in spans:
        texts[span.start] = texts.get(span.start, "") + f" {_UNKNOWN_FUNCTION}("
        texts[span.end] = ")" + texts.get(span.end, "")
    return [Edit(offset, offset, text) for offset, text in texts.items()]


def _touch(one: Span, other: Span) -> bool:
    return one.path == other.path and one.start <= other.end and other.start <= one.end


def _overlap(one: Span, other: Span) -> bool:
    return one.path == other.path and one.start < other.end and other.start < one.end

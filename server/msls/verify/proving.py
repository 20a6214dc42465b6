"""Backs a fix with two runs: one before it, and one of a scratch copy after it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from msls.engine.fixing import Fixed, fixed_source
from msls.engine.target import InputSpec, Target
from msls.project.source import Source
from msls.rules.finding import Finding, OfferedFix, Severity
from msls.rules.run import crashed, raised, timed_out
from msls.syntax import tree
from msls.text.language import Text, joined
from msls.verify.outcome import DEFAULT_STEPS, Fault, Outcome, Status
from msls.verify.planning.definitions import enclosing_definition
from msls.verify.verifier import Verifier

_MAX_ROUNDS = 10
_STOPPING = (raised.RULE.code, crashed.RULE.code, timed_out.RULE.code)

_NOT_REPRODUCED = Text(
    "the run does not show the fault, so it cannot prove a fix",
    "运行未能重现该问题，因此无法证明修复有效",
)
_NOT_RUN = Text("it could not be run: {reason}", "无法运行：{reason}")
_DOES_NOT_APPLY = Text("it leaves no valid code", "修复后的代码不合法")
_STILL = Text("the fault remains: {why}", "问题仍然存在：{why}")
_NOT_REACHED = Text(
    "the fault was not reached; the run stops first at another error: {why}",
    "未运行到该问题处；运行先因另一个错误而停止：{why}",
)
_NEVER_RAN = Text(
    "the fault was not reached, so the run cannot prove a fix",
    "未运行到该问题处，因此无法证明修复有效",
)
_SAME = Text("the run fails as it did without it: {why}", "运行仍像修复前那样失败：{why}")
_NEW = Text("something new fails: {why}", "出现了新的失败：{why}")


class Attempt(NamedTuple):
    """A fix is proven if there is no `objection`. `source` is the file with it."""

    title: Text
    source: Source
    after: Outcome | None
    objection: Text | None


@dataclass
class Proof:
    before: Outcome
    attempts: list[Attempt] = field(default_factory=list)
    # Why no fix was tried.
    objection: Text | None = None

    @property
    def proven(self) -> Attempt | None:
        return next((each for each in self.attempts if each.objection is None), None)


@dataclass
class Repair:
    before: Outcome
    after: Outcome
    fixed: dict[Path, Fixed] = field(default_factory=dict)
    proofs: list[Proof] = field(default_factory=list)


class Prover:
    """The verifier's workspace must be its own, as its buffers serve as the scratch copy.

    `chosen` is what to run, where the user has said how to build a Cell or start a script.
    A script is rehearsed, as one that gets past its fault may go on to train for days.
    """

    def __init__(
        self, verifier: Verifier, inputs: Sequence[InputSpec] = (), chosen: Target | None = None
    ) -> None:
        self._chosen = chosen
        self._verifier = verifier
        self._inputs = inputs
        self._checker = verifier.checker
        self._workspace = verifier.checker.workspace

    def prove(self, finding: Finding, fixes: Sequence[OfferedFix]) -> Proof:
        """By the first run that shows the fault: a script that reaches it, or its Cell alone."""
        proofs = []
        for target in [self._chosen] if self._chosen else self._targets(finding):
            before = self._verifier.run(target, self._inputs if target.name else ())
            proof = self._try(before, [finding], [[fix] for fix in fixes])
            afters = (each.after for each in proof.attempts if each.after)
            if proof.proven or (
                proof.attempts and all(a.status is not Status.TIMEOUT for a in afters)
            ):
                return proof
            proofs.append(proof)
        return max(proofs, key=lambda p: (len(p.attempts), p.before.needs is not None))

    def _targets(self, finding: Finding) -> list[Target]:
        path = finding.span.path
        project = self._workspace.project_of(path)
        runner = self._checker.runner(project)
        scripts = [path] if not finding.provisional else []
        for entry in project.index.entry_points_reaching(path)[:4]:
            found = runner.run(entry).findings
            if any(f[:2] == finding[:2] and not f.provisional for f in found):
                scripts.append(entry)
                break
        targets = [_rehearsed(Target(script, None, None)) for script in scripts]
        definition = enclosing_definition(project.files, finding.span)
        if isinstance(definition, tree.ClassDef):
            targets.append(Target(path, definition.name.id, None))
        return targets or [_rehearsed(Target(path, None, None))]

    def fix_all(self, target: Target) -> Repair:
        """Every fix that a run proves. The new texts stay in buffers."""
        first = self._verifier.run(_rehearsed(target), self._inputs)
        repair = Repair(first, first)
        for _ in range(_MAX_ROUNDS):
            if repair.after.status.is_fault:
                found = self._prove_next(repair.after, repair.proofs)
            else:
                found = self._prove_by_cells(repair.after, repair.proofs)
            if found is None:
                break
            attempt, count = found
            source = self._workspace.files.read(attempt.source.path)
            earlier = repair.fixed.get(source.path, Fixed(source, source, 0))
            repair.fixed[source.path] = Fixed(earlier.before, attempt.source, earlier.fixes + count)
            self._workspace.set_source(source.path, attempt.source)
            repair.after = attempt.after or repair.after
        return repair

    def _prove_by_cells(self, script: Outcome, proofs: list[Proof]) -> tuple[Attempt, int] | None:
        """A script that passes may define Cells that it never calls."""
        path = script.target.path
        if script.target.name is not None or script.status is not Status.PASSED:
            return None
        for finding in filter(_is_fixable, self._checker.check([path])[path]):
            definition = enclosing_definition(self._workspace.files, finding.span)
            if not isinstance(definition, tree.ClassDef):
                continue
            before = self._verifier.run(Target(path, definition.name.id, None))
            proof = self._try(before, [finding], [[fix] for fix in finding.fixes])
            proofs.append(proof)
            if proof.proven:
                with self._trying(proof.proven.source):
                    after = self._verifier.run(script.target)
                objection = _objection(script, after, [], Counter())
                proof.attempts[-1] = proof.proven._replace(after=after, objection=objection)
            if proof.proven:
                return proof.proven, 1
        return None

    def _prove_next(self, before: Outcome, proofs: list[Proof]) -> tuple[Attempt, int] | None:
        fixable = list(filter(_is_fixable, self._static(before)))
        # While the run stops at a known fault, no other fix can be proven.
        fixable = [finding for finding in fixable if finding in before.confirmed] or fixable
        groups = [[finding] for finding in fixable]
        # One assertion may stand behind several faults, none of which shows alone.
        together = [f for f in fixable if f.span.path == fixable[0].span.path]
        for group in groups + [together] * (len(together) > 1):
            alone = [[fix] for fix in group[0].fixes]
            proof = self._try(
                before, group, alone if len(group) == 1 else [[f.fixes[0] for f in group]]
            )
            proofs.append(proof)
            if proof.proven:
                return proof.proven, len(group)
        return None

    def _static(self, outcome: Outcome) -> list[Finding]:
        root = self._workspace.project_of(outcome.target.path).root
        paths = [path for path in outcome.digests if root in path.parents]
        return [finding for found in self._checker.check(paths).values() for finding in found]

    def _try(
        self, before: Outcome, findings: list[Finding], candidates: list[list[OfferedFix]]
    ) -> Proof:
        is_confirmed = any(finding in before.confirmed for finding in findings)
        if not is_confirmed and not before.status.is_fault:
            if before.reason:
                return Proof(before, [], _NOT_RUN.format(reason=before.reason))
            is_missed = self._has_run(before, findings[0]) is False
            return Proof(before, [], _NEVER_RAN if is_missed else _NOT_REPRODUCED)
        proof = Proof(before)
        known = Counter(_identity(finding) for finding in self._static(before))
        known.subtract(map(_identity, findings))
        for fixes in candidates:
            title = joined((fix.title for fix in fixes), Text("; ", "；"))
            source = self._workspace.files.read(fixes[0].path or findings[0].span.path)
            edited, count = fixed_source(source, (f for f in fixes if f.path == fixes[0].path))
            if count < len(fixes):
                proof.attempts.append(Attempt(title, edited, None, _DOES_NOT_APPLY))
                continue
            with self._trying(edited):
                after = self._verifier.run(
                    before.target, self._inputs if before.target.name else ()
                )
            objection = _objection(before, after, findings if is_confirmed else [], known)
            if objection and not is_confirmed and (fault := _same_fault(before, after)):
                # A wrong result may be the finding's doing, but an error elsewhere is not.
                is_reached = self._has_run(before, findings[0]) or fault.code not in _STOPPING
                objection = (_SAME if is_reached else _NOT_REACHED).format(why=fault.message)
            proof.attempts.append(Attempt(title, edited, after, objection))
            if objection is None:
                break
        return proof

    def _has_run(self, outcome: Outcome, finding: Finding) -> bool | None:
        """None if it is not known. A `def` line runs long before its body, which is what counts."""
        if outcome.rehearsal is None or outcome.rehearsal.never_ran is None:
            return None
        path, start, end = finding.span
        source = self._workspace.files.read(path)
        if source.lines.line(source.lines.position(start)[0]).lstrip().startswith("def "):
            functions = (n for s in source.module.body for n in tree.walk(s))
            ends = [
                n.end
                for n in functions
                if isinstance(n, tree.FunctionDef) and n.start <= start < n.end
            ]
            start = end = min(ends, default=end)
        return path in outcome.digests and not any(
            span.path == path and span.start <= end and start <= span.end
            for span in outcome.rehearsal.never_ran
        )

    @contextmanager
    def _trying(self, source: Source) -> Iterator[None]:
        original = self._workspace.files.buffers.get(source.path)
        self._workspace.set_source(source.path, source)
        try:
            yield
        finally:
            self._workspace.set_source(source.path, original)


def _rehearsed(target: Target) -> Target:
    return target if target.name or target.steps else target._replace(steps=DEFAULT_STEPS)


def _same_fault(before: Outcome, after: Outcome) -> Finding | None:
    old = set(map(_identity, before.findings))
    serious = [finding for finding in after.findings if finding.severity > Severity.INFORMATION]
    return serious[0] if serious and _identity(serious[0]) in old else None


def _is_fixable(finding: Finding) -> bool:
    return bool(finding.fixes) and finding.severity > Severity.INFORMATION


def _identity(finding: Finding) -> tuple[str, str]:
    """What stays the same when an edit moves a finding."""
    return finding.code, finding.message.en


def _gets_further(before: Outcome, after: Outcome) -> bool:
    if not (before.rehearsal and after.rehearsal and after.rehearsal.stopped_at):
        return False
    return len(after.rehearsal.cuts) > len(before.rehearsal.cuts)


def _objection(
    before: Outcome, after: Outcome, confirmed: list[Finding], others: Counter[tuple[str, str]]
) -> Text | None:
    """`others` are the static findings that the fix is not meant for."""
    # Cuts that stop a rehearsal only after the fault's own line take nothing from the proof.
    if after.reason is not None and not (confirmed and _gets_further(before, after)):
        return _NOT_RUN.format(reason=after.reason)
    old = {(fault.step, _identity(fault.finding)) for fault in before.faults}

    def is_old(fault: Fault) -> bool:
        return (fault.step, _identity(fault.finding)) in old

    def says(fault: Fault) -> Text:
        return (_STILL if is_old(fault) else _NEW).format(why=fault.finding.message)

    serious = [f for f in after.faults if f.finding.severity > Severity.INFORMATION]
    codes = {finding.code for finding in confirmed}
    if any(f.code in codes and others[_identity(f)] <= 0 for f in after.confirmed):
        return _STILL.format(why=(serious or after.faults)[0].finding.message)
    if not confirmed:
        # Nothing ties the failure to this finding, so only a clean run is proof.
        return says(serious[0]) if serious else None
    if old <= {(fault.step, _identity(fault.finding)) for fault in after.faults}:
        return says(after.faults[0])
    # A fault that the first one hid is not new if the analyser had already seen it.
    foreseen = sum(others[_identity(finding)] > 0 for finding in after.confirmed)
    new = [fault for fault in serious if not is_old(fault)]
    return says(new[0]) if len(new) > foreseen else None

"""`msls --verify`."""

from __future__ import annotations

import argparse
import json
import sys
from typing import Any

from msls.cli import formats, text_format
from msls.cli.diffs import print_diffs
from msls.cli.formats import Listing
from msls.cli.terminal import Painter, as_text
from msls.engine.checker import Checker
from msls.engine.fixing import write_fixed
from msls.engine.target import parse_input, parse_target
from msls.engine.vetting import vetted
from msls.project.settings import Settings
from msls.project.workspace import Workspace
from msls.rules.finding import Severity, Span
from msls.text.language import Text
from msls.verify import wording
from msls.verify.host.session import Sessions
from msls.verify.outcome import Need, Outcome, Rehearsal, Status
from msls.verify.proving import Proof, Prover, Repair
from msls.verify.rehearsal_wording import rehearsal_lines
from msls.verify.verifier import Verifier

_LOG_LINES = 20
_LOG_COLUMNS = 300
_LOG = Text(
    "The end of the log (--format json has all of it):", "日志末尾（完整日志见 --format json）："
)
_COLOURS = {Status.PASSED: "green", Status.SKIPPED: "dim", Status.UNAVAILABLE: "yellow"}


def verify(
    workspace: Workspace, settings: Settings, options: argparse.Namespace, language: str
) -> int:
    target = parse_target(options.verify)._replace(arguments=options.arguments, steps=options.steps)
    inputs = list(map(parse_input, options.input))
    sessions = Sessions()

    def progress(text: Text) -> None:
        if sys.stderr.isatty():
            print(as_text(text.render(language)) + "...", file=sys.stderr)

    def run() -> Repair:
        verifier = Verifier(Checker(workspace, jobs=1), sessions, progress=progress)
        # `fix = true` in a settings file asks only for safe fixes, so it does not count here.
        if options.fix or options.diff:
            return Prover(verifier, inputs).fix_all(target)
        outcome = verifier.run(target, inputs)
        return Repair(outcome, outcome)

    try:
        repair = run()
        if repair.before.needs is Need.CONSENT and _agrees(repair.before, language):
            overrides = {**workspace.overrides, "allow_unprotected": True}
            workspace = Workspace(overrides, workspace.folders)
            repair = run()
    finally:
        sessions.close()
    for path, fixed in repair.fixed.items():
        if options.diff:
            workspace.set_source(path, None)
        else:
            write_fixed(fixed)

    outcome, proofs = repair.before if options.diff else repair.after, repair.proofs
    outcome.confirmed = vetted(Checker(workspace, jobs=1), outcome.confirmed)
    listing = Listing([*outcome.findings, *outcome.confirmed], workspace.files, language)
    if settings.format == "json":
        print(json.dumps(_as_json(outcome, proofs, listing, not options.diff), indent=2))
    elif settings.format != "text":
        sys.stdout.write(formats.RENDERERS[settings.format](listing))
        print(as_text(wording.headline(outcome).render(language)), file=sys.stderr)
    elif options.diff:
        print_diffs(repair.fixed)
        print(_as_text(outcome, proofs, listing, Painter(sys.stderr)), file=sys.stderr)
    else:
        print(_as_text(outcome, proofs, listing, Painter(sys.stdout)))
    return 2 if outcome.status is Status.UNAVAILABLE else int(outcome.status.is_fault)


def _agrees(outcome: Outcome, language: str) -> bool:
    """Only a person at a terminal is asked."""
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        return False
    question = as_text(wording.consent_question(outcome).render(language))
    print(f"msls: {question} [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes", "是")


def _rehearsal_as_json(rehearsal: Rehearsal, listing: Listing) -> dict[str, Any]:
    def place(span: Span) -> dict[str, Any]:
        at = listing.locate(span)
        cell = {"cell": at.cell} if at.cell else {}
        path = formats.relative(span.path)
        return {"path": path, **cell, "line": at.line + 1, "end_line": at.end_line + 1}

    return {
        "steps": rehearsal.steps,
        "cuts": [
            {**place(cut.span), "unit": cut.unit, "ran": cut.ran, "total": cut.total}
            for cut in rehearsal.cuts
        ],
        "waived": list(map(place, rehearsal.waived)),
        "never_ran": None if rehearsal.never_ran is None else list(map(place, rehearsal.never_ran)),
        "stopped_at": rehearsal.stopped_at and place(rehearsal.stopped_at),
    }


def _notes(outcome: Outcome, listing: Listing) -> list[Text]:
    if outcome.rehearsal is None:
        return outcome.notes
    told = rehearsal_lines(outcome.rehearsal, listing.files, formats.relative, is_brief=True)
    return [*outcome.notes, *told]


def _as_json(outcome: Outcome, proofs: list[Proof], listing: Listing, writes: bool) -> Any:
    def rendered(text: Text | None) -> str | None:
        return text.render(listing.language) if text else None

    return {
        "status": outcome.status.value,
        "device": outcome.device,
        "mindspore": outcome.mindspore,
        "host": outcome.host,
        "reason": rendered(outcome.reason),
        "findings": [
            {**formats.finding_as_json(listing, finding), "confirmed": finding in outcome.confirmed}
            for finding in listing.findings
        ],
        "steps": [
            {
                "name": step.name,
                "mode": step.mode,
                "status": step.status.value,
                "counts": step.counts,
                "detail": rendered(step.detail),
            }
            for step in wording.ordered_steps(outcome)
        ],
        "fixes": [
            {
                "title": rendered(attempt.title),
                "proven": attempt.objection is None,
                "applied": writes and attempt.objection is None,
                "reason": rendered(attempt.objection),
            }
            for proof in proofs
            for attempt in proof.attempts
        ],
        "rehearsal": outcome.rehearsal and _rehearsal_as_json(outcome.rehearsal, listing),
        "notes": list(map(rendered, _notes(outcome, listing))),
        "log": outcome.log,
    }


def _as_text(outcome: Outcome, proofs: list[Proof], listing: Listing, paint: Painter) -> str:
    def line(text: Text, style: str | None = None) -> str:
        plain = as_text(text.render(listing.language))
        return paint(style, plain) if style else plain

    blocks = []
    has_error = outcome.reason or any(f.severity is Severity.ERROR for f in outcome.findings)
    if has_error and outcome.log.strip():
        tail = outcome.log.strip().splitlines()[-_LOG_LINES:]
        shown = (paint("dim", "  " + as_text(each[:_LOG_COLUMNS])) for each in tail)
        blocks.append("\n".join([line(_LOG), *shown]))
    for finding in listing.findings:
        if finding in outcome.confirmed:
            finding = wording.confirmed(finding, outcome)
        blocks.append(text_format.render_finding(listing, finding, paint))
    lines = [line(text) for proof in proofs for text in wording.proof_lines(proof)]
    lines += map(line, _notes(outcome, listing))
    for step in wording.ordered_steps(outcome):
        lines.append("  " + line(wording.step_line(step), _COLOURS.get(step.status, "red")))
    lines.append(line(wording.headline(outcome), "bold"))
    return "\n\n".join([*blocks, "\n".join(lines)])

"""The page that reports a run, in Markdown."""

from __future__ import annotations

import os
import re
from functools import partial
from pathlib import Path

from msls.engine.locations import place_name
from msls.ide.markdown import code_block, escaped
from msls.project.files import Files
from msls.text.language import Text
from msls.verify import wording
from msls.verify.outcome import Outcome
from msls.verify.proving import Proof
from msls.verify.rehearsal_wording import rehearsal_lines

_SETTING = re.compile(r"`msls\.[a-z][A-Za-z]+`")

_FINDINGS = Text("Findings", "发现的问题")
_STEPS = Text("Steps", "步骤")
_REHEARSAL = Text("Rehearsal", "演练")
_LOG = Text("Raw log", "原始日志")
_APPLIED = Text("Fix verified and applied", "修复已验证并应用")
_NOT_APPLIED = Text("Fix not applied", "未应用修复")
_AFTER = Text("After the fix", "修复后")
_BEFORE = Text("Before the fix", "修复前")


def outcome_page(outcome: Outcome, files: Files, language: str, level: int = 1) -> str:
    """`files` are those that ran."""

    def words(text: Text) -> str:
        return escaped(text.for_editor.render(language))

    def section(title: Text, body: str) -> list[str]:
        return [f"{'#' * (level + 1)} {words(title)}", body] if body else []

    findings = []
    for finding in (*outcome.findings, *(wording.confirmed(f, outcome) for f in outcome.confirmed)):
        place = escaped(place_name(files, finding.span))
        findings.append(f"- {place} **{finding.code}** {words(finding.message)}")
    steps = (f"- {words(wording.step_line(step))}" for step in wording.ordered_steps(outcome))
    told = []
    if outcome.rehearsal:
        folder = outcome.target.path.parent
        told = rehearsal_lines(outcome.rehearsal, files, partial(_relative, folder))
    blocks = [
        f"{'#' * level} {words(wording.headline(outcome))}",
        *map(words, outcome.notes),
        *section(_FINDINGS, "\n".join(findings)),
        *section(_REHEARSAL, "\n".join(f"- {words(line)}" for line in told)),
        *section(_STEPS, "\n".join(steps)),
        *section(_LOG, outcome.log and code_block(outcome.log.rstrip(), "text")),
    ]
    return "\n\n".join(blocks) + "\n"


def advice_of(outcome: Outcome, language: str) -> str | None:
    """The page's first sentence that names a setting."""
    said = [outcome.reason, *(finding.message for finding in outcome.findings), *outcome.notes]
    said += [step.detail for step in outcome.steps if step.counts]
    worded = (text.for_editor for text in said if text)
    return next((text.render(language) for text in worded if _SETTING.search(text.en)), None)


def _relative(folder: Path, path: Path) -> str:
    return Path(os.path.relpath(path, folder)).as_posix()


def proof_title(refusal: Text | None) -> Text:
    return _NOT_APPLIED if refusal else _APPLIED


def proof_page(proof: Proof, refusal: Text | None, files: Files, language: str) -> str:
    """`refusal` says why nothing was applied."""
    lines = [*wording.proof_lines(proof), *([refusal] if refusal and proof.proven else [])]
    blocks = [f"# {proof_title(refusal).render(language)}"]
    blocks += [escaped(line.for_editor.render(language)) for line in lines]
    for attempt in reversed(proof.attempts):
        if attempt.after:
            fixed = Files()
            fixed.buffers = {**files.buffers, attempt.source.path: attempt.source}
            title = attempt.title.render(language)
            page = outcome_page(attempt.after, fixed, language, 3)
            blocks += [f"## {_AFTER.render(language)}", escaped(title), page]
    blocks += [f"## {_BEFORE.render(language)}", outcome_page(proof.before, files, language, 3)]
    return "\n\n".join(blocks)

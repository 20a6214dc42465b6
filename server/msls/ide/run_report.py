"""The page that reports a run, in Markdown."""

from __future__ import annotations

from msls.engine.locations import locate
from msls.ide.markdown import code_block, escaped
from msls.project.files import Files
from msls.text.language import Text
from msls.verify import wording
from msls.verify.outcome import Outcome
from msls.verify.proving import Proof

_FINDINGS = Text("Findings", "发现的问题")
_STEPS = Text("Steps", "步骤")
_LOG = Text("Raw log", "原始日志")
_APPLIED = Text("Fix verified and applied", "修复已验证并应用")
_NOT_APPLIED = Text("Fix not applied", "未应用修复")
_AFTER = Text("After the fix", "修复后")
_BEFORE = Text("Before the fix", "修复前")


def outcome_page(outcome: Outcome, files: Files | None, language: str, level: int = 1) -> str:
    """`files` are those that ran. Without them, findings name no line."""

    def words(text: Text) -> str:
        return escaped(text.render(language))

    def section(title: Text, body: str) -> list[str]:
        return [f"{'#' * (level + 1)} {words(title)}", body] if body else []

    findings = []
    for finding in (*outcome.findings, *(wording.confirmed(f, outcome) for f in outcome.confirmed)):
        line = f":{locate(files, finding.span).line + 1}" if files else ""
        place = escaped(finding.span.path.name + line)
        findings.append(f"- {place} **{finding.code}** {words(finding.message)}")
    steps = (f"- {words(wording.step_line(step))}" for step in wording.ordered_steps(outcome))
    blocks = [
        f"{'#' * level} {words(wording.headline(outcome))}",
        *map(words, outcome.notes),
        *section(_FINDINGS, "\n".join(findings)),
        *section(_STEPS, "\n".join(steps)),
        *section(_LOG, outcome.log and code_block(outcome.log.rstrip(), "text")),
    ]
    return "\n\n".join(blocks) + "\n"


def proof_title(refusal: Text | None) -> Text:
    return _NOT_APPLIED if refusal else _APPLIED


def proof_page(proof: Proof, refusal: Text | None, files: Files, language: str) -> str:
    """`refusal` says why nothing was applied."""
    lines = [*wording.proof_lines(proof), *([refusal] if refusal and proof.proven else [])]
    blocks = [f"# {proof_title(refusal).render(language)}"]
    blocks += [escaped(line.render(language)) for line in lines]
    for attempt in reversed(proof.attempts):
        if attempt.after:
            title, page = (
                attempt.title.render(language),
                outcome_page(attempt.after, None, language, 3),
            )
            blocks += [f"## {_AFTER.render(language)}", escaped(title), page]
    blocks += [f"## {_BEFORE.render(language)}", outcome_page(proof.before, files, language, 3)]
    return "\n\n".join(blocks)

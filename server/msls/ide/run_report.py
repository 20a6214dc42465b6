"""The page that reports a run, in Markdown."""

from __future__ import annotations

from msls.engine.locations import locate
from msls.ide.markdown import code_block, escaped
from msls.project.files import Files
from msls.text.language import Text
from msls.verify import summary
from msls.verify.outcome import Outcome
from msls.verify.proving import Proof

_FINDINGS = Text("Findings", "发现的问题")
_STEPS = Text("Steps", "步骤")
_LOG = Text("Raw log", "原始日志")
_BEFORE = Text("Before the fix", "修复前")


def outcome_page(outcome: Outcome, files: Files | None, language: str, level: int = 1) -> str:
    """`files` are those that ran. Without them, findings name no line."""

    def words(text: Text) -> str:
        return escaped(text.render(language))

    def section(title: Text, body: str) -> list[str]:
        return [f"{'#' * (level + 1)} {words(title)}", body] if body else []

    findings = []
    for finding in (*outcome.findings, *(summary.confirmed(f, outcome) for f in outcome.confirmed)):
        line = f":{locate(files, finding.span).line + 1}" if files else ""
        place = escaped(finding.span.path.name + line)
        findings.append(f"- {place} **{finding.code}** {words(finding.message)}")
    steps = (f"- {words(summary.step_line(step))}" for step in summary.ordered_steps(outcome))
    blocks = [
        f"{'#' * level} {words(summary.headline(outcome))}",
        *map(words, outcome.notes),
        *section(_FINDINGS, "\n".join(findings)),
        *section(_STEPS, "\n".join(steps)),
        *section(_LOG, outcome.log and code_block(outcome.log.rstrip(), "text")),
    ]
    return "\n\n".join(blocks) + "\n"


def proof_page(title: Text, proof: Proof, files: Files, language: str) -> str:
    blocks = [f"# {escaped(title.render(language))}"]
    blocks += [escaped(line.render(language)) for line in summary.proof_lines(proof)]
    blocks += [f"## {_BEFORE.render(language)}", outcome_page(proof.before, files, language, 3)]
    for attempt in proof.attempts:
        if attempt.after:
            page = outcome_page(attempt.after, None, language, 3)
            blocks += [f"## {escaped(attempt.title.render(language))}", page]
    return "\n\n".join(blocks)

"""`msls --explain CODE` and `msls --explain -`."""

from __future__ import annotations

import json
import sys

from msls.cli.formats import relative
from msls.cli.terminal import Painter, as_text
from msls.engine import explaining
from msls.engine.explaining import ExplainedLog, Place
from msls.project.settings import Settings
from msls.project.workspace import Workspace
from msls.rules import all_rules, find_rule
from msls.text.decoding import decode_text
from msls.text.language import Text, UserError

_UNKNOWN_RULE = Text("unknown rule `{rule}`", "未知的规则 `{rule}`")
_PASTE = Text("Paste the log, then press Ctrl-D.", "请粘贴日志，然后按 Ctrl-D。")


def explain(workspace: Workspace, settings: Settings, subject: str, language: str) -> int:
    if subject != "-":
        rule = find_rule(subject)
        if rule is None:
            raise UserError(_UNKNOWN_RULE.format(rule=subject))
        print(rule.page(language), end="")
        return 0
    if sys.stdin.isatty():
        print(_PASTE.render(language), file=sys.stderr)
    log = decode_text(sys.stdin.buffer.read()).text
    explained = explaining.explain(log, workspace.files, workspace.folders)
    print((_as_json if settings.format == "json" else _as_text)(explained, language))
    return 0 if explained.explanations else 1


def _path_of(place: Place) -> str:
    return relative(place.path) if place.path else place.named


def _as_text(explained: ExplainedLog, language: str) -> str:
    paint = Painter(sys.stdout)

    def row(label: Text, text: str) -> str:
        return f"{paint('bold', label.render(language) + ':')} {as_text(text)}"

    blocks = [] if explained.explanations else [explaining.UNKNOWN_LOG.render(language)]
    for each in explained.explanations:
        rows = [
            row(explaining.MEANING, each.meaning.render(language)),
            row(explaining.REPAIR, each.repair.render(language)),
        ]
        if each.rule is not None:
            rule = f"{each.rule} {all_rules()[each.rule].name} (msls --explain {each.rule})"
            rows.append(row(explaining.RULE, rule))
        blocks.append("\n".join(rows))
    for place in explained.places:
        shown = f"\n    {as_text(place.text)}" if place.text else ""
        blocks.append(row(explaining.YOUR_LINE, f"{_path_of(place)}:{place.line}") + shown)
    return "\n\n".join(blocks)


def _as_json(explained: ExplainedLog, language: str) -> str:
    explanations = [
        {"meaning": e.meaning.render(language), "repair": e.repair.render(language), "code": e.rule}
        for e in explained.explanations
    ]
    places = [{"path": _path_of(place), "line": place.line} for place in explained.places]
    return json.dumps({"explanations": explanations, "places": places}, indent=2)

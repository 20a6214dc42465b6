"""`msls --explain CODE` and `msls --explain -`."""

from __future__ import annotations

import json
import sys

from msls.cli.formats import relative
from msls.cli.terminal import Painter, as_text
from msls.engine import explaining
from msls.engine.explaining import Cause, ExplainedFailure, ExplainedLog
from msls.engine.logs.places import Place
from msls.project.settings import Settings
from msls.project.workspace import Workspace
from msls.rules import all_rules, find_rule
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
    log = sys.stdin.buffer
    explained = explaining.explain(log, workspace.files, workspace.folders, workspace.project_of)
    print((_as_json if settings.format == "json" else _as_text)(explained, language))
    return 0 if explained.explanations else 1


def _path_of(place: Place) -> str:
    return relative(place.path) if place.path else place.named


def _as_text(explained: ExplainedLog, language: str) -> str:
    paint = Painter(sys.stdout)

    def row(label: Text, text: str) -> str:
        return f"{paint('bold', label.render(language) + ':')} {as_text(text)}"

    blocks = [] if explained.explanations else [explaining.UNKNOWN_LOG.render(language)]
    for each in explained.failures:
        rows = [row(label, text.render(language)) for label, text in each.rows()]
        if each.cause and (code := each.cause.rule):
            rule = f"{code} {all_rules()[code].name} (msls --explain {code})"
            rows.append(row(explaining.RULE, rule))
        blocks += ["\n".join(rows)] if rows else []
        for label, place in each.labelled_places():
            shown = f"\n    {as_text(place.text)}" if place.text else ""
            blocks.append(row(label, place.labelled(_path_of(place))) + shown)
    return "\n\n".join(blocks)


def _as_json(explained: ExplainedLog, language: str) -> str:
    def located(place: Place) -> dict[str, object]:
        cell = {} if place.cell is None else {"cell": place.cell}
        return {"path": _path_of(place), "line": place.line, **cell}

    def told(failure: ExplainedFailure, cause: Cause) -> dict[str, object]:
        return {
            "meaning": cause.meaning.render(language),
            "repair": cause.repair.render(language),
            "code": cause.rule,
            "basis": cause.basis.name.lower(),
            "error": failure.error,
            "notes": [note.render(language) for note in cause.notes],
            "places": [located(place) for place in failure.places],
            "related": [
                {**located(place), "message": note.render(language)}
                for place, note in cause.related
            ],
        }

    explanations = [told(each, each.cause) for each in explained.failures if each.cause]
    places = [located(place) for place in explained.places]
    return json.dumps({"explanations": explanations, "places": places}, indent=2)

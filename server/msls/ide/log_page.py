"""An explained log as a Markdown page."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msls.engine import explaining
from msls.engine.explaining import ExplainedLog
from msls.ide.markdown import code_block, escaped
from msls.text.commands import naming_commands
from msls.text.language import Text

if TYPE_CHECKING:
    from msls.engine.logs.places import Place


def log_page(explained: ExplainedLog, language: str) -> str:
    # Imported late: the server should answer `initialize` before it loads the rules.
    from msls.rules import all_rules

    def row(label: Text, markdown: str) -> str:
        return f"**{escaped(label.render(language))}:** {markdown}"

    blocks = [] if explained.explanations else [explaining.UNKNOWN_LOG.render(language)]
    for each in explained.failures:
        for label, text in each.rows():
            blocks.append(row(label, escaped(naming_commands(text).for_editor.render(language))))
        for label, place in each.labelled_places():
            blocks.append(row(label, _link(place)))
            blocks += [code_block(place.text, "python")] if place.text else []
    codes = dict.fromkeys(each.rule for each in explained.explanations)
    blocks += [all_rules()[code].page(language, level=2) for code in codes if code]
    return "\n\n".join(blocks)


def _link(place: Place) -> str:
    label = escaped(place.labelled(place.path.name if place.path else place.named))
    line = f"#L{place.line}" if place.cell is None else ""
    return f"[{label}](<{place.path.as_uri()}{line}>)" if place.path else label

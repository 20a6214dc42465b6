"""An explained log as a Markdown page."""

from __future__ import annotations

from msls.engine import explaining
from msls.engine.explaining import ExplainedLog, Place
from msls.ide.markdown import code_block, escaped
from msls.text.language import Text


def log_page(explained: ExplainedLog, language: str) -> str:
    # Imported late: the server should answer `initialize` before it loads the rules.
    from msls.rules import all_rules

    def row(label: Text, markdown: str) -> str:
        return f"**{label.render(language)}:** {markdown}"

    blocks = [] if explained.explanations else [explaining.UNKNOWN_LOG.render(language)]
    for each in explained.explanations:
        blocks.append(row(explaining.MEANING, escaped(each.meaning.render(language))))
        blocks.append(row(explaining.REPAIR, escaped(each.repair.render(language))))
    for place in explained.places:
        blocks.append(row(explaining.YOUR_LINE, _link(place)))
        blocks += [code_block(place.text, "python")] if place.text else []
    codes = dict.fromkeys(each.rule for each in explained.explanations)
    blocks += [all_rules()[code].page(language, level=2) for code in codes if code]
    return "\n\n".join(blocks)


def _link(place: Place) -> str:
    label = escaped(f"{place.path.name if place.path else place.named}:{place.line}")
    return f"[{label}](<{place.path.as_uri()}#L{place.line}>)" if place.path else label

"""Which rules are on."""

from __future__ import annotations

from functools import cache

from msls.rules import all_rules
from msls.text.language import Text, UserError

_UNKNOWN_RULE = Text("unknown rule `{selector}`", "未知的规则 `{selector}`")


def _matching(selector: str) -> dict[str, int]:
    """The codes that a code, a prefix, a name or ALL stands for, each with how specific that is."""
    prefix = "" if selector.upper() == "ALL" else selector.upper()
    found = {
        code: len(code if rule.name == selector.lower() else prefix)
        for code, rule in all_rules().items()
        if rule.name == selector.lower() or (code.startswith(prefix) and prefix != "M")
    }
    if not found:
        raise UserError(_UNKNOWN_RULE.format(selector=selector))
    return found


@cache
def disabled_codes(select: tuple[str, ...], ignore: tuple[str, ...]) -> frozenset[str]:
    """The more specific selector wins, and `ignore` wins a tie. Raises UserError."""
    if select == ("ALL",) and not ignore:
        return frozenset()
    selected, ignored = ([_matching(selector) for selector in group] for group in (select, ignore))

    def strongest(matches: list[dict[str, int]], code: str) -> int:
        return max((match.get(code, -1) for match in matches), default=-1)

    return frozenset(
        code for code in all_rules() if strongest(selected, code) <= strongest(ignored, code)
    )

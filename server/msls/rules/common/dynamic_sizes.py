"""Where a dynamic size comes from."""

from __future__ import annotations

from msls.rules.report import Note
from msls.rules.wording import DECLARED_DYNAMIC
from msls.values.dimensions import Polynomial


def declared_at(size: Polynomial) -> Note:
    return size.symbols[0].declared, DECLARED_DYNAMIC

"""Where a dynamic size comes from."""

from __future__ import annotations

from msls.rules.report import Note
from msls.rules.wording import DECLARED_DYNAMIC
from msls.text.language import Text
from msls.values.dimensions import Polynomial

_SHORT_BATCH = Text(
    "the last batch may be short, as `drop_remainder` is not set",
    "未设置 `drop_remainder`，最后一个 batch 可能不满",
)


def declared_at(size: Polynomial) -> Note:
    return size.symbols[0].declared, DECLARED_DYNAMIC if size.is_declared else _SHORT_BATCH

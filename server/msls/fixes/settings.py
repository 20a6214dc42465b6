"""Fixes of a setting, where it is written."""

from __future__ import annotations

from msls.fixes.fix import Fix, replace
from msls.text.data import as_yaml_number
from msls.text.language import Text
from msls.values.base import Site

_WRITE_IN = Text("write `{text}` in {file}", "在 {file} 中改为 `{text}`")


def rewritten(site: Site, old: str, new: str) -> Fix | None:
    """None unless `old` is all that is written there, as it is not with a tag or an anchor."""
    title = _WRITE_IN.format(text=new, file=site.source.path.name)
    return Fix(title, replace(site, new)) if site.text.strip("\"'") == old else None


def as_number(site: Site, text: str) -> Fix | None:
    number = as_yaml_number(text)
    return rewritten(site, text, number) if number else None

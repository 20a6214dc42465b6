"""The edit that gives a tensor another dtype."""

from __future__ import annotations

from msls.fixes.expressions import with_suffix
from msls.fixes.fix import MaybeChange, combine, replace
from msls.fixes.imports import imported_as
from msls.knowledge.api import is_mindspore
from msls.knowledge.dtypes import DTYPE_NAMES, FLOATS
from msls.rules.report import Report
from msls.syntax import tree
from msls.text.language import Text
from msls.values.base import Site

CAST = Text("cast it to {dtype}", "把它转换为 {dtype}")


def dtype_name(dtype: str) -> str:
    return "mindspore.bool_" if dtype == "bool" else f"mindspore.{dtype}"


def width_of(dtype: str | None) -> tuple[bool, int]:
    """A cast to a wider dtype loses nothing."""
    return dtype in FLOATS, int("".join(filter(str.isdigit, dtype or "")) or 0)


def cast(report: Report, site: Site, dtype: str) -> MaybeChange:
    """Where a call ends with the dtype of its result, that one is replaced."""
    spelling = report.spell(site, dtype_name(dtype))
    arguments = site.node.arguments if isinstance(site.node, tree.Call) else ()
    given = site.at(arguments[-1].value) if arguments else None
    if given and _takes_dtype(report, site) and imported_as(report.query.api, given) in DTYPE_NAMES:
        return combine(replace(given, spelling.text), spelling.import_change)
    return combine(with_suffix(site, f".astype({spelling.text})"), spelling.import_change)


def _takes_dtype(report: Report, call: Site) -> bool:
    assert isinstance(call.node, tree.Call)
    callee = call.node.function
    is_cast = isinstance(callee, tree.Attribute) and callee.name == "astype"
    return is_cast or is_mindspore(imported_as(report.query.api, call.at(callee)) or "")

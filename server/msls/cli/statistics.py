"""`--statistics`: a count for each rule."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from msls.cli.terminal import Painter
from msls.rules import all_rules
from msls.rules.finding import Finding, Severity
from msls.text.language import Text
from msls.text.tables import aligned


class Row(NamedTuple):
    """`safely_fixable` is a part of `fixable`."""

    total: int
    code: str
    name: str
    errors: int
    warnings: int
    information: int
    fixable: int
    safely_fixable: int


_HEADINGS = (
    Text("count", "数量"),
    Text("code", "代码"),
    Text("rule", "规则"),
    Text("errors", "错误"),
    Text("warnings", "警告"),
    Text("information", "提示"),
    Text("with a fix", "有修复"),
    Text("with a safe fix", "有安全修复"),
)
_NUMBERS = (0, 3, 4, 5, 6, 7)


def _rows(findings: Iterable[Finding]) -> list[Row]:
    """The most frequent first."""
    by_code: dict[str, list[Finding]] = {}
    for finding in findings:
        by_code.setdefault(finding.code, []).append(finding)
    rows = []
    for code, group in by_code.items():
        levels = Counter(finding.severity for finding in group)
        rows.append(
            Row(
                total=len(group),
                code=code,
                name=all_rules()[code].name,
                errors=levels[Severity.ERROR],
                warnings=levels[Severity.WARNING],
                information=levels[Severity.INFORMATION],
                fixable=sum(bool(finding.fixes) for finding in group),
                safely_fixable=sum(any(fix.safe for fix in finding.fixes) for finding in group),
            )
        )
    return sorted(rows, key=lambda row: (-row.total, row.code))


def as_json(findings: Iterable[Finding]) -> str:
    # A tuple cannot have a field that is named `count`.
    names = ("count", *Row._fields[1:])
    return json.dumps([dict(zip(names, row)) for row in _rows(findings)], indent=2) + "\n"


def as_table(findings: Iterable[Finding], language: str, paint: Painter) -> str:
    """With a blank line after it, or else empty."""
    rows = [list(map(str, row)) for row in _rows(findings)]
    table = [[heading.render(language) for heading in _HEADINGS], *rows]
    head, *body = aligned(table, _NUMBERS)
    return "\n".join([paint("bold", head), *body, "", ""]) if rows else ""

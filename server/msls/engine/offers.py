"""Fixes that are to be tried: `vetting.py` asks, and `trial.py` answers."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from msls.rules.finding import Finding, OfferedFix, Severity

# The rules whose fixes choose a shape, a dtype or an input.
_ABOUT_TENSORS = ("MS308", "MS309", "MS317", "MS4", "MS5", "MS60", "MS727", "MS75")


def may_harm_others(finding: Finding, fix: OfferedFix) -> bool:
    """Whether the fix may suit one use of the code, and break another that the analysis knows."""
    is_guess = not fix.safe and finding.severity > Severity.INFORMATION
    return is_guess and (fix.path is not None or finding.code.startswith(_ABOUT_TENSORS))


class Offer(NamedTuple):
    """`runs` are those that judge the fix."""

    finding: Finding
    fix: OfferedFix
    runs: tuple[Path, ...]

    @property
    def path(self) -> Path:
        return self.fix.path or self.finding.span.path


class Inquiry(NamedTuple):
    """The offers for one file's findings, and what each of their runs finds today."""

    offers: tuple[Offer, ...]
    before: tuple[tuple[Path, tuple[Finding, ...]], ...]

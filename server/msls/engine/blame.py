"""Which settings a finding rests on, and which other value would clear it.

A size loses its origin in arithmetic and in shapes. So the script is evaluated again with some
settings unknown: a finding that then goes away rests on one of them. No rule need know of this.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from math import log
from typing import NamedTuple

from msls.fixes.fix import Fix
from msls.fixes.settings import as_number, rewritten
from msls.rules.common.inputs import IMAGE_SIZES
from msls.rules.finding import Finding, Related, Severity, Span
from msls.rules.report import offered, span_of
from msls.rules.wording import shortened
from msls.text.language import Text
from msls.values.base import Site, Value
from msls.values.objects import ListValue, items_of
from msls.values.plain import Const, Scalar, TupleValue, as_int, as_str
from msls.values.settings import Overrides, Setting, is_number_as_text

_MAX_TRIALS = 40
# For all trials together. A step is a statement or a call.
_MAX_STEPS = 150_000
_MAX_GUESSES = 4
_MAX_CHANNELS = 4
# These families judge how code is written, and name any value that they rest on.
_NOT_ABOUT_SIZES = tuple("MS0 MS1 MS2 MS3 MS40 MS41 MS70 MS72 MS80 MS85 MS86".split())
_NUMBER = re.compile(r"(?<![\w.])\d{1,9}(?!\.?\w)")

_RESTS_ON = Text("it rests on `{name}`, which is {value} here", "它取决于 `{name}`，此处为 {value}")

_Identity = tuple[Span, str]


class Outcome(NamedTuple):
    """Of one evaluation of the script."""

    findings: list[Finding]
    called: set[Site]
    steps: int

    @property
    def faults(self) -> set[_Identity]:
        return {(f.span, f.code) for f in self.findings if f.severity > Severity.INFORMATION}


class Blame:
    """`run` evaluates the script with its defaults, but for those given."""

    def __init__(
        self, first: Outcome, settings: Sequence[Setting], run: Callable[[Overrides], Outcome]
    ) -> None:
        self._first = first
        self._settings = settings
        self._run = run
        self._trials = min(_MAX_TRIALS, _MAX_STEPS // max(first.steps, 1))

    def traced(self, known_anyway: Collection[_Identity]) -> list[Finding]:
        """The findings. Those that need the defaults gain notes and fixes at their settings."""
        faults = self._first.faults.difference(known_anyway)
        of_sizes = {fault for fault in faults if not fault[1].startswith(_NOT_ABOUT_SIZES)}
        messages = " ".join(f.message.en for f in self._first.findings if f[:2] in of_sizes)
        suspects = [each for each in self._settings if _blank(each.value, messages)]
        blamed = list(self._search(suspects, of_sizes, messages))
        return [
            self._with_settings(finding, [each for each, of in blamed if finding[:2] in of])
            if finding[:2] in faults
            else finding
            for finding in self._first.findings
        ]

    def _try(self, overrides: Overrides) -> Outcome | None:
        self._trials -= 1
        return self._run(overrides) if self._trials >= 0 else None

    def _search(
        self, suspects: list[Setting], faults: set[_Identity], messages: str
    ) -> Iterator[tuple[Setting, set[_Identity]]]:
        """By halves, as few of the settings bear on any one finding."""
        blanks = {s.place: blank for s in suspects if (blank := _blank(s.value, messages))}
        outcome = self._try(blanks) if suspects and faults else None
        gone = faults - outcome.faults if outcome else set()
        if gone and len(suspects) == 1:
            yield suspects[0], gone
        elif gone:
            middle = len(suspects) // 2
            yield from self._search(suspects[:middle], gone, messages)
            yield from self._search(suspects[middle:], gone, messages)

    def _with_settings(self, finding: Finding, blamed: list[Setting]) -> Finding:
        cited = {finding.span, *(note.span for note in finding.related)}
        notes = [_note(each) for each in blamed if span_of(each.site) not in cited]
        named = (each for each in self._settings if span_of(each.site) in cited)
        fixed = {(fix.path or finding.span.path, fix.steps[0].start) for fix in finding.fixes}
        unfixed = [each for each in dict.fromkeys([*named, *blamed]) if each.place not in fixed]
        fix = self._repair(finding, unfixed)
        fixes = (*offered([fix], finding.span.path), *finding.fixes)
        # A fix of the cause comes before one of the code that meets it.
        fixes = tuple(sorted(fixes, key=lambda each: each.path is None))
        return finding._replace(related=(*finding.related, *notes), fixes=fixes)

    def _repair(self, finding: Finding, settings: list[Setting]) -> Fix | None:
        for setting in settings:
            if is_number_as_text(setting.value) and setting.site.source.is_data:
                return as_number(setting.site, as_str(setting.value) or "")
        numbers = set(map(int, _NUMBER.findall(finding.message.en)))
        written = [(s, old) for s in settings if (old := as_int(s.value)) and old > 0]
        # One that the message shows goes first.
        for setting, old in sorted(written, key=lambda pair: pair[1] not in numbers):
            for new in _guesses(setting.name, old, numbers):
                fix = rewritten(setting.site, str(old), str(new))
                outcome = self._try({setting.place: Const(new, setting.site)}) if fix else None
                if outcome and self._is_cleared(finding, outcome):
                    return fix
        return None

    def _is_cleared(self, finding: Finding, outcome: Outcome) -> bool:
        """With no new fault, and not because the script now stops before it gets there."""
        others = self._first.faults - {(finding.span, finding.code)}
        return outcome.faults <= others and self._first.called <= outcome.called


def _blank(value: Value, messages: str) -> Value | None:
    """What stands for any other size, or any other name that a message quotes."""
    if as_int(value) is not None:
        return Scalar("int")
    if (text := as_str(value)) and re.search(f"[`'\"]{re.escape(text)}[`'\"]", messages):
        return Scalar("str")
    items = items_of(value)
    if not items or any(as_int(item) is None for item in items):
        return None
    sizes = TupleValue((Scalar("int"),) * len(items))
    return ListValue(sizes) if isinstance(value, ListValue) else sizes


def _guesses(name: str, old: int, numbers: set[int]) -> list[int]:
    """The nearest first. Each is tried, so a bad guess costs only time."""
    is_extent = any(word in name.lower() for word in ("size", "height", "width", "shape"))
    is_extent &= "batch" not in name.lower()
    if old in numbers:
        # A picture as high as its channels are many would hide a missing `HWC2CHW`.
        is_side = is_extent and old in IMAGE_SIZES
        candidates = {number for number in numbers if number > (_MAX_CHANNELS if is_side else 0)}
    else:
        candidates = set(IMAGE_SIZES if is_extent else ())
    nearest = sorted(candidates - {old}, key=lambda new: (abs(log(new / old)), new))
    return nearest[:_MAX_GUESSES] if old in numbers else nearest


def _note(setting: Setting) -> Related:
    text = _RESTS_ON.format(name=shortened(setting.name), value=shortened(setting.site.text))
    return Related(span_of(setting.site), text)

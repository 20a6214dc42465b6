"""Which operators lack a CPU kernel or a gradient, and which calls do not compile.

`scripts/operator_support` measures it. A line of the table is a name, a tab, and JSON that gives
for each entry the releases that have it. An entry is a list of flaws. One that ends with a form
in parentheses holds only for a method that is called in that form.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from functools import lru_cache

from msls.knowledge.api.tables import TABLES, lines_of
from msls.knowledge.effects import Behaviour, Effect
from msls.knowledge.release import MEASURED, Version, label_of, version_of

TABLE = TABLES / "operator-support.tsv"

# No kernel on the CPU.
PYNATIVE, COMPILED = "pynative", "compiled"
# Having no kernel in PyNative, it was seen to run compiled.
RUNS_COMPILED = "runs-compiled"
# Its gradient has no kernel on the CPU.
BACKWARD, COMPILED_BACKWARD = "backward", "compiled-backward"
# These hold on any device.
GRADIENT, COMPILED_GRADIENT = "gradient", "compiled-gradient"
NOT_COMPILED = "not-compiled"

_MANY_INTS = re.compile(r"\bint,int,int(,int\b)+")


def call_form(kinds: Iterable[str], keywords: Iterable[str]) -> str:
    """Such as `int,dim=`. Three sizes stand for any more."""
    return _MANY_INTS.sub("int,int,int", ",".join([*kinds, *(f"{k}=" for k in sorted(keywords))]))


def lines() -> dict[str, str]:
    return lines_of(TABLE)


@lru_cache(maxsize=1024)
def flaws_of(name: str) -> dict[Version, frozenset[str]]:
    """For each release in which it was run."""
    entries: dict[str, str] = json.loads(lines().get(name, "{}"))
    return {
        version_of(label): frozenset(flaws.split())
        for flaws, labels in entries.items()
        for label in labels.split()
    }


def has_flaw(name: str, *flaws: str) -> bool:
    """In any release, and in any form."""
    found = flaws_of(name).values() if name in lines() else ()
    return any(each.partition("(")[0] in flaws for entry in found for each in entry)


@lru_cache(maxsize=1024)
def behaviour_of(
    name: str, form: str | None, release: Version, compiled: str, pynative: str = ""
) -> Behaviour:
    """It raises in each mode where it has that mode's flaw. What was not run is taken to work."""
    flaws = flaws_of(name)

    def effect(flaw: str, version: Version) -> Effect:
        is_flawed = not flaws.get(version, frozenset()).isdisjoint((flaw, f"{flaw}({form})"))
        return Effect.RAISES if is_flawed else Effect.FINE

    versions = {*MEASURED, *flaws.keys() & {release}}
    return Behaviour({label_of(v): (effect(compiled, v), effect(pynative, v)) for v in versions})

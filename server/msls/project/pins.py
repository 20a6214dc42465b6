"""The MindSpore release that a file of requirements pins. `packaging` reads each requirement."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from contextlib import suppress

from msls.knowledge.release import Release, parse_release

DISTRIBUTION = r"mindspore(?:[-_](?:ascend|gpu|cpu|dev))?"
_VERSION = r"\d+\.\d[\w+]*(?:\.[\w+]+)*"
_NAMED = rf"(?<![\w-])({DISTRIBUTION}(?:\[[\w, -]*\])?)"
_CLAUSE = r"(?:[<>]=?|[=!~]==?) *v?\d[\w.*+]*"
# pip's own form, wherever it stands: on a line, in a list or in a string.
_REQUIREMENT = rf"(?i){_NAMED}[ \t(]*({_CLAUSE}(?: *, *{_CLAUSE})*)"
# Other ways to write `==`: conda's and Poetry's `=`, conda's space, and the name of a wheel.
_DIALECTS = (
    rf"""(?i){_NAMED}\s*=\s*["']?(?:[=~]=)?({_VERSION})""",
    rf"""(?i)^[ \t"'-]*(?:[\w/-]+::)?{_NAMED}\s+({_VERSION})[.*]*(?: +\S*[\d*]\S*)?["']?$""",
    rf"(?i){_NAMED}-({_VERSION})(?=\S*\.whl)",
)
_MAX_LINE = 2000


def pinned_release(text: str, is_toml: bool = False) -> Release | None:
    """The first pin counts. A range is no pin."""
    if "mindspore" not in text.lower():
        return None
    lines = [*text.splitlines(), *(_lines_of_tables(text) if is_toml else ())]
    requirements = (each for line in lines for each in _requirements_in(line))
    return next(filter(None, map(_pin_of, requirements)), None)


def _requirements_in(line: str) -> Iterator[str]:
    line = line[:_MAX_LINE].partition("#")[0].rstrip()
    if "mindspore" in line.lower():
        yield from (name + clauses for name, clauses in re.findall(_REQUIREMENT, line))
        for dialect in _DIALECTS:
            yield from (f"{name}=={version}" for name, version in re.findall(dialect, line))


def _lines_of_tables(text: str) -> list[str]:
    """Poetry may give a dependency as a table, or as a list of tables."""
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        import tomli as tomllib

    def walk(name: str, value: object) -> Iterator[str]:
        if isinstance(value, list):
            for item in value:
                yield from walk(name, item)
        elif isinstance(value, dict):
            if isinstance(version := value.get("version"), str):
                yield f'{name} = "{version}"'
            for key, item in value.items():
                yield from walk(key, item)

    try:
        return list(walk("", tomllib.loads(text)))
    except (ValueError, RecursionError):
        return []


def _pin_of(requirement: str) -> Release | None:
    if "==" not in requirement and "~=" not in requirement:
        return None
    from packaging.requirements import InvalidRequirement, Requirement

    with suppress(InvalidRequirement):
        for clause in sorted(Requirement(requirement).specifier, key=str):
            if clause.operator in ("==", "===", "~="):
                return parse_release(clause.version.removesuffix(".*"))
    return None

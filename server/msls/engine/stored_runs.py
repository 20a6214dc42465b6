"""A run's result as the cache holds it."""

from __future__ import annotations

from functools import lru_cache
from pathlib import Path
from typing import Any

from msls.engine.run import Dependencies, RunResult
from msls.fixes.steps import step_of
from msls.rules.finding import Finding, OfferedFix, Related, Severity, Span
from msls.text.language import Text


def to_json(result: RunResult) -> Any:
    """Paths are written once, and then referred to by number."""
    numbers: dict[Path, int] = {}

    def plain(value: object) -> object:
        if isinstance(value, Path):
            return numbers.setdefault(value, len(numbers))
        return [plain(item) for item in value] if isinstance(value, (tuple, list)) else value

    dependencies = [list(table.items()) for table in vars(result.dependencies).values()]
    body = plain([result.findings, result.called, dependencies])
    return [list(map(str, numbers)), body]


def from_json(data: Any) -> RunResult:
    names, (findings, called, tables) = data
    digests, imports, configuring, patches, operators, listings, checkpoints, classes, uses = tables
    paths = list(map(_path, names))

    def path_or_none(number: int | None) -> Path | None:
        return None if number is None else paths[number]

    def span(fields: Any) -> Span:
        return Span(paths[fields[0]], fields[1], fields[2])

    def finding(fields: Any) -> Finding:
        where, code, severity, message, related, fixes, provisional, raises = fields
        return Finding(
            span(where),
            code,
            Severity(severity),
            Text(*message),
            tuple(Related(span(at), Text(*text)) for at, text in related),
            tuple(
                OfferedFix(Text(*title), safe, tuple(map(step_of, steps)), path_or_none(path))
                for title, safe, steps, path in fixes
            ),
            provisional,
            raises,
        )

    dependencies = Dependencies(
        {paths[path]: digest for path, digest in digests},
        {(paths[folder], name): path_or_none(found) for (folder, name), found in imports},
        {paths[path]: answer for path, answer in configuring},
        {paths[path]: tuple(answer) for path, answer in patches},
        dict(operators),
        {paths[folder]: listed for folder, listed in listings},
        {paths[path]: digest for path, digest in checkpoints},
        {paths[folder]: count for folder, count in classes},
        {paths[path]: (used, digest) for path, (used, digest) in uses},
    )
    return RunResult(list(map(finding, findings)), list(map(span, called)), dependencies)


# Results name the same files over and over, and building a Path is slow.
_path = lru_cache(maxsize=16384)(Path)

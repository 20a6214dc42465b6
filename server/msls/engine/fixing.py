"""Applies fixes in memory, checking again after each round, and writes the result."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from msls.engine.checker import Checker, Progress
from msls.engine.vetting import vetted
from msls.fixes.validity import parses_as_well
from msls.project.files import read_bytes, read_source
from msls.project.source import Source
from msls.project.workspace import Workspace
from msls.project.writing import write_atomically
from msls.rules.finding import Finding, OfferedFix, Severity, Span
from msls.text.edits import Edit
from msls.text.ipynb import code_cells, with_sources
from msls.text.language import Text, UserError

_MAX_ROUNDS = 10

_CHANGED = Text(
    "`{path}` changed while it was being fixed, and was left alone",
    "`{path}` 在修复期间被改动，已保持原样",
)
_NOT_WRITTEN = Text("`{path}` cannot be written: {reason}", "无法写入 `{path}`：{reason}")
_READ_ONLY = Text("it is read-only", "文件是只读的")
_ENCODING = Text(
    "{encoding} cannot hold the fixed text as it is", "{encoding} 无法原样保存修复后的文本"
)


class Fixed(NamedTuple):
    before: Source
    after: Source
    fixes: int

    @property
    def text(self) -> str:
        return self.after.text


def automatic_fix(finding: Finding, unsafe: bool) -> OfferedFix | None:
    """What `--fix` applies. Code with mere information works, and is left alone."""
    allowed = (fix for fix in finding.fixes if fix.safe or unsafe)
    return None if finding.severity is Severity.INFORMATION else next(allowed, None)


def fixed_source(source: Source, fixes: Iterable[OfferedFix]) -> tuple[Source, int]:
    """The source after as many of the fixes as go together and leave code that parses."""
    chosen: list[OfferedFix] = []
    edits: list[Edit] = []
    for fix in fixes:
        collides = any(edit.collides_with(other) for edit in fix.edits for other in edits)
        if fix.edits and not collides and source.accepts(fix.edits):
            chosen.append(fix)
            edits += fix.edits
    if not chosen:
        return source, 0
    if parses_as_well(source, after := source.edited(edits)):
        return after, len(chosen)
    alone = (source.edited(fix.edits) for fix in chosen)
    return next(((each, 1) for each in alone if parses_as_well(source, each)), (source, 0))


def fix_in_buffers(
    checker: Checker,
    paths: Sequence[Path],
    unsafe: bool,
    progress: Progress | None = None,
    is_wanted: Callable[[Finding], bool] | None = None,
) -> tuple[dict[Path, Fixed], dict[Path, list[Finding]]]:
    """What was fixed, and the findings that remain, not vetted. The new texts stay in buffers."""
    workspace = checker.workspace
    fixed: dict[Path, Fixed] = {}
    found = checker.check(paths, progress)
    for _ in range(_MAX_ROUNDS):
        changed = False
        findings = filter(is_wanted, (finding for each in found.values() for finding in each))
        usable = vetted(checker, findings, lambda each: automatic_fix(each, unsafe) is not None)
        for path, fixes in _by_file(workspace, usable, unsafe).items():
            if (source := workspace.files.source(path)) is None:
                continue
            after, count = fixed_source(source, fixes)
            if after.text != source.text:
                earlier = fixed.get(path, Fixed(source, after, 0))
                fixed[path] = Fixed(earlier.before, after, earlier.fixes + count)
                workspace.set_source(path, after)
                changed = True
        if not changed:
            break
        found = checker.check(paths, progress)
    return fixed, found


def _by_file(
    workspace: Workspace, findings: Iterable[Finding], unsafe: bool
) -> dict[Path, list[OfferedFix]]:
    """A fix of a setting goes to the file that has it, unless that is no part of the project."""
    fixes: dict[Path, dict[OfferedFix, None]] = {}
    for finding, fix in _causes_first(findings, unsafe):
        home = finding.span.path
        project, path = workspace.project_of(home), fix.path or home
        if path == home or (project.root in path.parents and not project.is_excluded(path)):
            fixes.setdefault(path, {})[fix] = None
    return {path: list(each) for path, each in fixes.items()}


def _causes_first(findings: Iterable[Finding], unsafe: bool) -> list[tuple[Finding, OfferedFix]]:
    """An unsafe fix waits a round while another edits what its finding traces the fault to.

    A pool that gets its stride may be all that the Dense after it needed.
    """
    offers = [(each, fix) for each in findings if (fix := automatic_fix(each, unsafe))]
    edited: dict[Path, list[tuple[Finding, Span]]] = {}
    for finding, fix in offers:
        path = fix.path or finding.span.path
        spans = (Span(path, step.start, step.end) for step in fix.steps)
        edited.setdefault(path, []).extend((finding, span) for span in spans)
    ready = [
        (finding, fix)
        for finding, fix in offers
        if fix.safe
        or not any(
            other is not finding and note.span.contains(span)
            for note in finding.related
            for other, span in edited.get(note.span.path, ())
        )
    ]
    return ready or offers[:1]


def file_texts(fixed: Fixed) -> tuple[str, str]:
    """The whole file before and after, which for a notebook is JSON. Raises UserError."""
    before = fixed.before
    if not before.cells:
        return before.text, fixed.text
    data = read_bytes(before.path)
    if code_cells(data) != [(cell.number, cell.text) for cell in before.cells]:
        raise UserError(_CHANGED.format(path=before.path))
    pairs = zip(before.cells, fixed.after.cells)
    notebook = data.decode("utf-8")
    return notebook, with_sources(
        notebook, {b.number: b.text for a, b in pairs if a.text != b.text}
    )


def write_fixed(fixed: Fixed) -> None:
    """Raises UserError, with the file as it was."""
    path, encoding = fixed.before.path, fixed.before.encoding
    if read_source(path).text != fixed.before.text:
        raise UserError(_CHANGED.format(path=path))
    try:
        if not os.stat(path).st_mode & 0o222 or not os.access(path, os.W_OK):
            raise UserError(_NOT_WRITTEN.format(path=path, reason=_READ_ONLY))
        write_atomically(path, file_texts(fixed)[1].encode(encoding), durable=True)
    except UnicodeError:
        raise UserError(
            _NOT_WRITTEN.format(path=path, reason=_ENCODING.format(encoding=encoding))
        ) from None
    except OSError as error:
        raise UserError(_NOT_WRITTEN.format(path=path, reason=error.strerror)) from None

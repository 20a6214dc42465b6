"""`msls --check`."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from msls.cli import formats, statistics, text_format
from msls.cli.diffs import print_diffs
from msls.cli.formats import Listing, relative
from msls.cli.recording import write_baseline
from msls.cli.terminal import Painter, ProgressBar, as_text
from msls.engine.checker import Checker
from msls.engine.fixing import Fixed, fix_in_buffers, write_fixed
from msls.engine.garbage import collect_garbage_rarely
from msls.engine.selection import disabled_codes
from msls.engine.suppression import with_noqa
from msls.engine.upgrading import UpgradeChecker
from msls.engine.vetting import is_serious, vetted
from msls.knowledge.release import parse_release
from msls.project.baseline import check_replaceable
from msls.project.environment import configured_python
from msls.project.settings import Settings, parse_settings
from msls.project.workspace import Workspace
from msls.rules.finding import Finding, Severity
from msls.text.language import Text, UserError

_FOR_PEOPLE = ("text", "concise")

_SILENCED = Text("Silenced {count} with comments.", "已用注释屏蔽 {count} 处。")
_WOULD_SILENCE = Text("Would silence {count} with comments.", "可用注释屏蔽 {count} 处。")
_NO_STATISTICS = Text(
    "--statistics needs --format text, concise or json, not {format}",
    "--statistics 需要 --format text、concise 或 json，不能是 {format}",
)


def check(
    workspace: Workspace, settings: Settings, options: argparse.Namespace, language: str
) -> int:
    collect_garbage_rarely()
    disabled_codes(settings.select, settings.ignore)
    if "python" in workspace.overrides:
        configured_python(workspace.overrides["python"])
    if options.statistics and settings.format not in (*_FOR_PEOPLE, "json"):
        raise UserError(_NO_STATISTICS.format(format=settings.format))
    record = _baseline_to_write(options)
    paths = workspace.discover(options.paths or [Path()])
    checker = Checker(workspace, settings.jobs)
    if old := parse_release(settings.upgrade_from or ""):
        checker = UpgradeChecker(workspace, settings.jobs, old)
    progress = ProgressBar()
    fixed: dict[Path, Fixed] = {}
    try:
        if settings.fix or (options.diff and not options.add_noqa):
            fixed, found = fix_in_buffers(checker, paths, settings.unsafe_fixes, progress)
        else:
            found = checker.check(paths, progress)
        silenced = _add_noqa(workspace, found, fixed) if options.add_noqa else {}
        unwritten = list(fixed) if options.diff else _write(fixed, language)
        for path in unwritten:
            workspace.set_source(path, None)
        if unwritten or silenced:
            found = checker.check(paths, progress)
        findings = [finding for path in sorted(found, key=relative) for finding in found[path]]
        lists_all = settings.format != "text" or options.show_information or options.statistics
        # Trying fixes takes time, and what has just been recorded is not listed.
        findings = vetted(checker, findings, lambda f: lists_all or (is_serious(f) and not record))
    finally:
        progress.clear()

    done = [path for path in fixed if options.diff or path not in unwritten]
    notes = []
    if count := sum(silenced.get(path, 0) for path in done):
        notes.append((_WOULD_SILENCE if options.diff else _SILENCED).format(count=count))
    if record:
        notes.append(write_baseline(record, workspace, found, language))
    listing = Listing(findings, workspace.files, language)
    projects = {workspace.project_of(path) for path in paths} or {
        workspace.project_in(workspace.folders[0])
    }
    totals = text_format.Totals(
        files=len(paths),
        assumptions=sorted({project.assumption for project in projects}),
        fixed=sum(fixed[path].fixes for path in done),
        only_shown=options.diff,
        lists_information=lists_all,
        notes=tuple(notes),
    )
    if options.diff and settings.format in _FOR_PEOPLE:
        print_diffs(fixed)
        print(text_format.summary_line(listing, totals), file=sys.stderr)
    else:
        _print(listing, totals, settings.format, options)
    if unwritten and not options.diff:
        return 2
    return int(not record and any(each.severity > Severity.INFORMATION for each in findings))


def _print(
    listing: Listing, totals: text_format.Totals, form: str, options: argparse.Namespace
) -> None:
    paint = Painter(sys.stdout)
    if options.statistics and form == "json":
        sys.stdout.write(statistics.as_json(listing.findings))
    elif options.statistics:
        sys.stdout.write(statistics.as_table(listing.findings, listing.language, paint))
    elif form != "text":
        sys.stdout.write(formats.RENDERERS[form](listing))
    elif options.write_baseline is None:
        sys.stdout.write(text_format.render(listing, totals, paint))
    if form in _FOR_PEOPLE:
        sys.stdout.flush()
        stream = sys.stdout if form == "text" else sys.stderr
        print(text_format.summary_line(listing, totals), file=stream)


def _baseline_to_write(options: argparse.Namespace) -> Path | None:
    """Asked first, so that a wrong name does not cost a whole run."""
    if options.write_baseline is None:
        return None
    path = Path(parse_settings({"baseline": options.write_baseline}, Path.cwd())["baseline"])
    check_replaceable(path)
    return path


def _add_noqa(
    workspace: Workspace, found: dict[Path, list[Finding]], fixed: dict[Path, Fixed]
) -> dict[Path, int]:
    """Adds the new texts to `fixed`, and says how many findings of each file they silence."""
    silenced = {}
    for path, findings in found.items():
        if findings and (source := workspace.files.source(path)):
            after, count = with_noqa(source, findings)
            if count:
                silenced[path] = count
                fixed[path] = fixed.get(path, Fixed(source, after, 0))._replace(after=after)
                workspace.set_source(path, after)
    return silenced


def _write(fixed: dict[Path, Fixed], language: str) -> list[Path]:
    """The files that could not be written."""
    failed = []
    for path, each in fixed.items():
        try:
            write_fixed(each)
        except UserError as error:
            print(f"msls: {as_text(error.text.render(language))}", file=sys.stderr)
            failed.append(path)
    return failed

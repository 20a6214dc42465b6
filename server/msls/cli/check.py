"""`msls --check`."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from msls.cli import formats, text_format
from msls.cli.diffs import print_diffs
from msls.cli.formats import Listing, relative
from msls.cli.terminal import Painter, ProgressBar, as_text
from msls.engine.checker import Checker
from msls.engine.fixing import Fixed, fix_in_buffers, write_fixed
from msls.engine.garbage import collect_garbage_rarely
from msls.engine.selection import disabled_codes
from msls.engine.vetting import is_serious, vetted
from msls.project.environment import configured_python
from msls.project.settings import Settings
from msls.project.workspace import Workspace
from msls.rules.finding import Severity
from msls.text.language import UserError


def check(
    workspace: Workspace, settings: Settings, options: argparse.Namespace, language: str
) -> int:
    collect_garbage_rarely()
    disabled_codes(settings.select, settings.ignore)
    if "python" in workspace.overrides:
        configured_python(workspace.overrides["python"])
    paths = workspace.discover(options.paths or [Path()])
    checker = Checker(workspace, settings.jobs)
    progress = ProgressBar()
    fixed: dict[Path, Fixed] = {}
    try:
        if settings.fix or options.diff:
            fixed, found = fix_in_buffers(checker, paths, settings.unsafe_fixes, progress)
        else:
            found = checker.check(paths, progress)
        unwritten = list(fixed) if options.diff else _write(fixed, language)
        for path in unwritten:
            workspace.set_buffer(path, None)
        if unwritten:
            found = checker.check(paths, progress)
        findings = [finding for path in sorted(found, key=relative) for finding in found[path]]
        lists_all = settings.format != "text" or options.show_information
        findings = vetted(checker, findings, lambda each: lists_all or is_serious(each))
    finally:
        progress.clear()

    listing = Listing(findings, workspace.files, language)
    projects = {workspace.project_of(path) for path in paths} or {
        workspace.project_in(workspace.folders[0])
    }
    summary = text_format.Totals(
        files=len(paths),
        assumptions=sorted({project.assumption for project in projects}),
        fixed=sum(
            each.fixes for path, each in fixed.items() if options.diff or path not in unwritten
        ),
        only_shown=options.diff,
        lists_information=options.show_information,
    )
    if options.diff and settings.format == "text":
        print_diffs(fixed)
        print(text_format.summary_line(listing, summary), file=sys.stderr)
    elif settings.format == "text":
        print(text_format.render(listing, summary, Painter(sys.stdout)))
    else:
        sys.stdout.write(formats.RENDERERS[settings.format](listing))
    if unwritten and not options.diff:
        return 2
    return int(any(finding.severity > Severity.INFORMATION for finding in findings))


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

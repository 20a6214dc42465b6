"""Picks the command, and turns bad input into a message and exit status 2."""

from __future__ import annotations

import argparse
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from msls.cli.options import build_parser, overrides_of, parse_options
from msls.cli.terminal import as_text, locale_language
from msls.project.workspace import Workspace
from msls.text.language import UserError

_INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    parser = build_parser()
    options = parse_options(parser, sys.argv[1:] if arguments is None else arguments)
    if options.paths and not options.check:
        parser.error("paths need --check")
    if (options.fix or options.diff) and not options.check and options.verify is None:
        parser.error("--fix and --diff need --check or --verify")
    if options.steps and options.verify is None:
        parser.error("--steps needs --verify")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    language = "zh-CN" if (options.language or "").lower().startswith("zh") else None
    language = language or ("en" if options.language else locale_language())
    try:
        status = _run(options, language)
        if not sys.stdout.closed:
            sys.stdout.flush()
        return status
    except UserError as error:
        print(f"msls: {as_text(error.text.render(language))}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python would complain again when it flushes.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1


def _run(options: argparse.Namespace, language: str) -> int:
    """Each command imports its own modules, so that none pays for another's."""
    overrides = overrides_of(options)
    if not options.check and {options.explain, options.verify, options.shapes} == {None}:
        from msls.lsp.server import serve

        return serve(overrides)
    workspace = Workspace(overrides, [Path.cwd(), *filter(os.path.isdir, options.paths)])
    settings = workspace.settings_in(workspace.folders[0])
    language = settings.language or language
    if options.check:
        from msls.cli.check import check

        return check(workspace, settings, options, language)
    if options.verify is not None:
        from msls.cli.verify import verify

        return verify(workspace, settings, options, language)
    if options.shapes is not None:
        from msls.cli.shapes import shapes

        return shapes(workspace, settings, options, language)
    from msls.cli.explain import explain

    return explain(workspace, settings, options.explain, language)

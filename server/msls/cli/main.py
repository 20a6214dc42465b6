"""Picks the command, and turns bad input into a message and exit status 2."""

from __future__ import annotations

import _thread
import argparse
import errno
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TextIO

from msls.cli.options import overrides_of, parse_options
from msls.cli.terminal import as_text, locale_language
from msls.project.workspace import Workspace
from msls.text.language import Text, UserError, language_of_locale

_INTERRUPTED = 130
_CANNOT_WRITE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EBADF)

_NOT_WRITTEN = Text("the output cannot be written: {reason}", "无法写入输出：{reason}")
_NO_OUTPUT = Text("standard output is closed", "标准输出已关闭")
_STOPPED = Text("the system refused: {reason}", "系统拒绝了操作：{reason}")


def main(arguments: Sequence[str] | None = None) -> int:
    language = locale_language()
    if sys.stdout is None:
        return _failed(_NO_OUTPUT.render(language))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        try:
            options = parse_options(sys.argv[1:] if arguments is None else arguments, language)
            language = language_of_locale(options.language or language)
            return _run(options, language)
        finally:
            if not sys.stdout.closed:
                sys.stdout.flush()
    except UserError as error:
        return _failed(error.text.render(language))
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        # The reader has gone, as `head` does.
        _discard(sys.stdout)
        return 1
    except OSError as error:
        if error.errno not in _CANNOT_WRITE or error.filename:
            return _failed(_STOPPED.format(reason=error).render(language))
        _discard(sys.stdout)
        return _failed(_NOT_WRITTEN.format(reason=error.strerror).render(language))


def _unraisable(problem: sys.UnraisableHookArgs) -> None:
    """Python drops a Ctrl-C that lands in a finaliser, so it is sent again a moment later."""
    if problem.exc_type is not KeyboardInterrupt:
        sys.__unraisablehook__(problem)
        return
    import threading

    threading.Timer(0.01, _thread.interrupt_main).start()


def _failed(message: str) -> int:
    try:
        print(f"msls: {as_text(message)}", file=sys.stderr, flush=True)
    except OSError:
        _discard(sys.stderr)
    return 2


def _discard(stream: TextIO) -> None:
    """Else Python would fail again, when it flushes at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _run(options: argparse.Namespace, language: str) -> int:
    """Each command imports its own modules, so that none pays for another's."""
    overrides = overrides_of(options)
    has_switch = options.check or options.read_host
    if not has_switch and {options.explain, options.verify, options.shapes} == {None}:
        from msls.lsp.server import serve

        return serve(overrides)
    workspace = Workspace(overrides, [Path.cwd(), *filter(os.path.isdir, options.paths)])
    settings = workspace.settings_in(workspace.folders[0])
    language = settings.language or language
    if options.check:
        from msls.cli.check import check

        sys.unraisablehook = _unraisable
        return check(workspace, settings, options, language)
    if options.verify is not None:
        from msls.cli.verify import verify

        return verify(workspace, settings, options, language)
    if options.read_host:
        from msls.cli.read_host import read_host

        return read_host(settings, language)
    if options.shapes is not None:
        from msls.cli.shapes import shapes

        return shapes(workspace, settings, options, language)
    from msls.cli.explain import explain

    return explain(workspace, settings, options.explain, language)

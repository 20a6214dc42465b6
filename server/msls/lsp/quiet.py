"""Keeps back what a half-typed statement causes, in whichever file it shows."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from msls.ide.keystrokes import Found, Typing, typing_after, visible
from msls.ide.session import Checked, Session
from msls.lsp.worker import Priority
from msls.project.source import Source
from msls.rules.finding import Finding

if TYPE_CHECKING:
    from msls.lsp.server import Server

_PAUSE_SECONDS = 4
_MAX_PAUSE_SECONDS = 3600
_NOTHING = Found("", ())


class Quiet:
    """`release` is called with the files whose findings waited, when the typing has ended."""

    def __init__(self, server: Server, release: Callable[[set[Path]], None]) -> None:
        self._server = server
        self._release = release
        self._pause: float = _PAUSE_SECONDS
        self._timer: asyncio.TimerHandle | None = None
        self._typing: Typing | None = None
        self._shown: dict[Path, Found] = {}
        # What each file's findings are without the typed statement.
        self._before: dict[Path, Found] = {}
        self._waiting: set[Path] = set()

    def configure(self, section: Mapping[str, object]) -> None:
        pause = section.get("typingPause")
        seconds = pause if isinstance(pause, (int, float)) else _PAUSE_SECONDS
        self._pause = min(seconds, _MAX_PAUSE_SECONDS)
        self.forget_before()

    def edited(self, old: Source, new: Source, complete: Mapping[Path, Checked]) -> set[Path]:
        """`complete` has the findings that are known with `old`.

        Gives the files whose findings waited for a statement that is now left.
        """
        earlier = self._typing
        self._typing = typing = typing_after(earlier, old, new) if self._pause > 0 else None
        if self._timer:
            self._timer.cancel()
        if typing:
            self._timer = asyncio.get_running_loop().call_later(self._pause, self.end)
        if typing and earlier and typing.before is earlier.before:
            return set()
        known = complete.items() if typing and typing.before is old else ()
        self._before = {path: _found(path, checked) for path, checked in known}
        return set(self._waiting)

    def end(self, path: Path | None = None) -> None:
        """The statement is as the user wants it. With `path`, only if it is in that file."""
        if self._typing and path in (None, self._typing.now.path):
            self._typing, self._before = None, {}
            waiting, self._waiting = self._waiting, set()
            self._release(waiting)

    def mendable(self, path: Path) -> Sequence[Finding] | None:
        """While the file is typed in, its findings that are shown, as no others can appear."""
        is_typed = self._typing is not None and self._typing.now.path == path
        return self._shown.get(path, _NOTHING).findings if is_typed else None

    def forget_before(self) -> None:
        """Something has changed other than by typing."""
        self._before = {}

    def forget(self, path: Path) -> None:
        self._shown.pop(path, None)
        self._waiting.discard(path)

    def shown(self, path: Path, checked: Checked) -> list[Finding]:
        """Those of the file's findings to show now."""
        findings = self._visible(path, checked)
        self.forget(path)
        if findings != checked.findings:
            self._waiting.add(path)
        if findings:
            self._shown[path] = _found(path, checked)._replace(findings=findings)
        return findings

    def _visible(self, path: Path, checked: Checked) -> list[Finding]:
        if self._typing is None:
            return checked.findings
        shown, own = self._shown.get(path, _NOTHING), self._typing.now.path == path
        before = self._before.get(path)
        return visible(_found(path, checked), shown, before, self._typing if own else None)

    async def learn_cause(self, path: Path, checked: Checked) -> bool:
        """Check the file without the typed statement, if that may let a waiting finding show."""
        typing, before = self._typing, self._before
        if typing is None or path in before:
            return False
        shown = self._visible(path, checked)
        if all(finding in shown for finding in checked.findings):
            return False

        def check(session: Session) -> Checked:
            with session.trying(typing.before):
                return session.check(path)

        before[path] = _found(path, await self._server.analyse(check, Priority.IDLE))
        return True


def _found(path: Path, checked: Checked) -> Found:
    source = checked.sources.get(path)
    return Found(source.text if source else "", checked.findings)

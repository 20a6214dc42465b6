"""Keeps the findings of closed files in the editor's list, once the workspace is followed."""

from __future__ import annotations

import asyncio
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from msls.ide.session import Checked, Session
from msls.lsp.worker import Priority
from msls.rules.finding import Severity

if TYPE_CHECKING:
    from msls.lsp.server import Server

# While the user types, the next keystroke would only undo the work.
_REST_SECONDS = 0.25


class Listing:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._sweep: asyncio.Task[None] | None = None
        self._changes = 0
        self._may_start_at = 0.0
        # Of every followed file, open or not.
        self.counts: dict[Path, Counter[Severity]] = {}
        # Each hears how many files are done, and how many there are.
        self.watchers: list[Callable[[int, int], None]] = []

    def schedule(self, is_edit: bool = False) -> None:
        self._changes += 1
        self._may_start_at = asyncio.get_running_loop().time() + _REST_SECONDS * is_edit
        if self._sweep is None or self._sweep.done():
            self._sweep = self._server.spawn(self._sweep_until_done())

    def check_again(self, paths: Iterable[Path]) -> None:
        """It takes effect with the next sweep."""
        if again := list(paths):
            self._server.tell(lambda session: session.following.check_again(again))

    async def done(self) -> None:
        if self._sweep:
            await asyncio.shield(self._sweep)

    async def _sweep_until_done(self) -> None:
        server, loop = self._server, asyncio.get_running_loop()
        while True:
            while (rest := self._may_start_at - loop.time()) > 0:
                await asyncio.sleep(rest)
            changes = self._changes
            try:
                batch, progress = await server.analyse(_next_batch, Priority.LAST)
                for path, checked in batch.items():
                    if checked and changes == self._changes and not server.documents.at(path):
                        await server.diagnostics.quiet.learn_cause(path, checked)
            except Exception:
                server.log_crash()
                continue
            if changes != self._changes:
                self.check_again(batch)
            elif not batch:
                return
            else:
                for path, checked in batch.items():
                    self._list(path, checked)
                for watcher in self.watchers:
                    watcher(*progress)

    def _list(self, path: Path, checked: Checked | None) -> None:
        if checked is None:
            self.counts.pop(path, None)
        else:
            self.counts[path] = Counter(finding.severity for finding in checked.findings)
        self._server.diagnostics.list_file(path, checked or Checked([], {}, None))


def _next_batch(session: Session) -> tuple[dict[Path, Checked | None], tuple[int, int]]:
    return session.following.next_batch(), session.following.progress

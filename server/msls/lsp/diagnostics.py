"""Checks the open documents after each change, so that something true shows soon."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from lsprotocol import types

from msls.ide.changes import carried_over
from msls.ide.session import Checked, Reach, Session
from msls.lsp.documents import Document
from msls.lsp.listing import Listing
from msls.lsp.publishing import Publisher
from msls.lsp.quiet import Quiet
from msls.lsp.waiting import within
from msls.lsp.worker import Priority
from msls.project.files import MAX_FILE_BYTES
from msls.rules.finding import Finding, Span
from msls.text.language import UserError

if TYPE_CHECKING:
    from msls.lsp.server import Server

# Enough to gather a burst of edits. A run is dropped at once when the next one comes.
DEBOUNCE_SECONDS = 0.002
# How long a file's own findings wait for those of the entry points that reach it.
_PATIENCE_SECONDS = 0.1
# Slow work that can wait is not started between one keystroke and the next.
_REST_SECONDS = 0.25
_PATIENCE_ON_OPENING_SECONDS = 1
_LONG_FILE = range(20_000, MAX_FILE_BYTES)


class _Shown(NamedTuple):
    """`own` is what the file's own run found, before the entry points added and withdrew some."""

    document: Document
    checked: Checked
    own: list[Finding]
    # Only the edited function was checked, and the other findings lack their fixes.
    is_stopgap: bool = False
    # The script was not run with its defaults, as all that this could add would have to wait.
    is_glance: bool = False


class Diagnostics:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._shown: dict[str, _Shown] = {}
        self._task: asyncio.Task[None] | None = None
        self._waiting: list[asyncio.Future[None]] = []
        # The open files whose entry points were too slow to wait for.
        self._slow: set[Path] = set()
        self.publisher = Publisher(server)
        self.listing = Listing(server)
        self.quiet = Quiet(server, self._release)
        # The open files that were checked entirely since the last change.
        self._complete: dict[Path, Checked] = {}

    def edited(self, old: Document, new: Document) -> None:
        self.listing.check_again(self.quiet.edited(old.source, new.source, self._complete))

    def _release(self, paths: set[Path]) -> None:
        self.republish()
        if closed := [path for path in paths if not self._server.documents.at(path)]:
            self.listing.check_again(closed)
            self.listing.schedule()

    def schedule(self, is_edit: bool = False) -> None:
        """Something changed: drop the work under way, and check what is open again."""
        self._complete = {}
        if not is_edit:
            self.quiet.forget_before()
        if self._task:
            self._task.cancel()
        self._task = self._server.spawn(self._check_all())
        self.listing.schedule(is_edit)
        self._wake()

    async def findings(self, document: Document, with_waiting: bool = False) -> list[Finding]:
        """Those that are shown, once this version has any. None are for a superseded version.

        `with_waiting` gives those too that wait for the typing to end.
        """
        while self._server.documents.is_current(document):
            shown = self._shown.get(document.uri)
            if shown and shown.document is document and not shown.is_stopgap:
                checked = shown.checked
                visible = self.quiet.shown(document.path, checked)
                return self.publisher.revised(
                    document, checked.findings if with_waiting else visible
                )
            self._waiting.append(asyncio.get_running_loop().create_future())
            await self._waiting[-1]
        return []

    def language_of(self, document: Document) -> str:
        shown = self._shown.get(document.uri)
        return self.publisher.language_of(shown.checked) if shown else self._server.client.language

    def republish(self) -> None:
        """For a feature whose reviser has something new to say."""
        for shown in self._shown.values():
            if self._server.documents.is_current(shown.document):
                self._show(shown)

    def closed(self, document: Document) -> None:
        self._shown.pop(document.uri, None)
        self._slow.discard(document.path)
        self.publisher.unlist(document)
        self.publisher.clear(part.uri for part in document.parts)
        self.quiet.end(document.path)
        self.quiet.forget(document.path)

    def list_file(self, path: Path, checked: Checked) -> None:
        """Show the findings of a file, unless it is open."""
        if not self._server.documents.at(path):
            visible = self.quiet.shown(path, checked)
            self.publisher.list_file(path, checked._replace(findings=visible))

    def _wake(self) -> None:
        waiting, self._waiting = self._waiting, []
        for future in waiting:
            if not future.done():
                future.set_result(None)

    async def _check_all(self) -> None:
        await asyncio.sleep(DEBOUNCE_SECONDS)
        documents = list(self._server.documents)
        unfinished = [each for each in documents if not await self._check_quickly(each)]
        for document in unfinished:
            earlier = self._shown[document.uri]
            if earlier.is_glance:
                await asyncio.sleep(_REST_SECONDS)
            priority = Priority.BACKGROUND if earlier.is_stopgap else Priority.IDLE
            own = await self._check(document.path, Reach.OWN, priority)
            if own.is_partial and earlier.is_stopgap:
                self._show(_Shown(document, _meanwhile(document, own, earlier), own.findings))
            checked = await self._check_with_scripts(document.path) if own.is_partial else own
            self._show(_Shown(document, checked, own.findings))
        for document in documents:
            shown = self._shown[document.uri]
            if await self.quiet.learn_cause(document.path, shown.checked):
                self._show(shown)

    async def _check_with_scripts(self, path: Path) -> Checked:
        if path in self._slow:
            await asyncio.sleep(_REST_SECONDS)
        return await self._check(path)

    async def _check_quickly(self, document: Document) -> bool:
        """Show something for a new version soon. Says whether that was all."""
        earlier = self._shown.get(document.uri)
        if earlier and earlier.document is document:
            return False
        self.publisher.unlist(document)
        if earlier and (own := await self._glance(document)):
            shown = _meanwhile(document, own, earlier)
            self._show(_Shown(document, shown, own.findings, is_glance=True))
            return False
        if earlier and (own := await self._recheck(earlier, document)):
            self._show(_Shown(document, _meanwhile(document, own, earlier), own.findings, True))
            return False
        own = await self._check(document.path, Reach.OWN, Priority.URGENT)
        if earlier is None:
            await self.quiet.learn_cause(document.path, own)
        checked = await self._check_if_quick(document.path, earlier) if own.is_partial else own
        if checked is None or (checked.is_partial and earlier):
            self._show(_Shown(document, _meanwhile(document, own, earlier), own.findings))
            return False
        self._show(_Shown(document, checked, own.findings))
        return not checked.is_partial

    async def _check_if_quick(self, path: Path, earlier: _Shown | None) -> Checked | None:
        """With the entry points, unless they are slow now or were so at an earlier keystroke."""
        patience = _PATIENCE_SECONDS if earlier else _PATIENCE_ON_OPENING_SECONDS
        if path not in self._slow and (
            checked := await within(patience, self._check(path, Reach.NEAR))
        ):
            return checked
        self._slow.add(path)
        return None

    async def _recheck(self, earlier: _Shown, document: Document) -> Checked | None:
        """In a long file, the function that is being edited goes first."""
        if document.is_notebook or len(document.source.text) not in _LONG_FILE:
            return None
        before, own = earlier.document.source, earlier.checked._replace(findings=earlier.own)
        source, mendable = document.source, self.quiet.mendable(document.path)
        return await self._try(lambda session: session.recheck(before, own, source, mendable))

    async def _glance(self, document: Document) -> Checked | None:
        is_typed = self.quiet.mendable(document.path) is not None
        return await self._try(lambda s: s.glance(document.source)) if is_typed else None

    async def _try(self, check: Callable[[Session], Checked | None]) -> Checked | None:
        try:
            return await self._server.analyse(check)
        except UserError:
            pass  # The full check reports it.
        except Exception:
            self._server.log_crash()
        return None

    async def _check(
        self, path: Path, reach: Reach = Reach.ALL, priority: Priority = Priority.IDLE
    ) -> Checked:
        try:
            checked = await self._server.analyse(lambda s: s.check(path, reach), priority)
            if not checked.is_partial:
                self._complete[path] = checked
            return checked
        except UserError as error:
            self._server.client.log(error.text, types.MessageType.Error)
        except Exception:
            self._server.log_crash()
        return Checked([], {}, None)

    def _show(self, shown: _Shown) -> None:
        self._shown[shown.document.uri] = shown
        visible = self.quiet.shown(shown.document.path, shown.checked)
        self.publisher.publish(shown.document, shown.checked._replace(findings=visible))
        self._wake()

    def diagnostic(self, document: Document, finding: Finding) -> types.Diagnostic:
        """One of `findings(document)`, as it was published."""
        return self.publisher.diagnostic(document, finding, self._shown[document.uri].checked)

    def holder(self, document: Document, path: Path | None) -> Document | None:
        """The file that a fix of one of `findings(document)` edits, if it is as it was checked."""
        if path is None:
            return document
        source = self._shown[document.uri].checked.sources.get(path)
        if source is None or source.cells:
            return None
        found = self._server.documents.at(path) or self.publisher.closed_document(path, source)
        return found if found.source.text == source.text else None


def _meanwhile(document: Document, own: Checked, earlier: _Shown | None) -> Checked:
    """The file's own findings, and the entry points' last word, so that nothing flickers."""
    if earlier is None:
        return own._replace(findings=[each for each in own.findings if not each.provisional])

    def by_place(findings: list[Finding]) -> dict[tuple[Span, str], Finding]:
        moved = carried_over(findings, earlier.document.source.text, document.source.text)
        return {(finding.span, finding.code): finding for finding in moved}

    was_own = by_place(earlier.own)
    was_shown = by_place(earlier.checked.findings)
    best = {place: finding for place, finding in was_shown.items() if place not in was_own}
    for finding in own.findings:
        place = (finding.span, finding.code)
        if place in was_shown and was_shown[place].outranks(finding):
            best[place] = was_shown[place]
        elif place in was_shown or place not in was_own:
            best[place] = finding
    return own._replace(findings=[best[place] for place in sorted(best)])

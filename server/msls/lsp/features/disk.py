"""Follows changes on disk: through the editor where it can watch files, or else by looking."""

from __future__ import annotations

import asyncio
import os
import time
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from lsprotocol import types

from msls.ide.disk import files_changed, sieve
from msls.ide.polling import DiskWatch
from msls.ide.session import Session
from msls.lsp.documents import path_of, written_path_of
from msls.lsp.server import Server
from msls.lsp.transport import WATCHED_FILES
from msls.lsp.worker import Priority

_WATCHING = "workspace.did_change_watched_files.dynamic_registration"
_MIN_PAUSE_SECONDS, _MAX_PAUSE_SECONDS = 1, 5
# Looking at a large project takes longer, so it is done less often.
_REST_FOR_WORK = 50
_CREATED, _CHANGED = types.FileChangeType.Created.value, types.FileChangeType.Changed.value
# More new files than this are told from folders bit by bit, as that takes a look at each.
_LOOKS_AT_ONCE = 50
_REST_BETWEEN_LOOKS_SECONDS = 0.01


def register(server: Server) -> None:
    def initialized(_: object) -> None:
        editor_watches = bool(server.client.supports(_WATCHING))
        server.spawn(poll(DiskWatch(editor_watches)))
        if editor_watches:
            # A run may read a file of any name, and a moved folder is reported by its name alone.
            method = types.WORKSPACE_DID_CHANGE_WATCHED_FILES
            watchers = [types.FileSystemWatcher("**/*")]
            options = types.DidChangeWatchedFilesRegistrationOptions(watchers)
            params = types.RegistrationParams([types.Registration(method, method, options)])
            server.spawn(server.client.request(types.CLIENT_REGISTER_CAPABILITY, params))

    async def poll(watch: DiskWatch) -> None:
        def look(session: Session) -> tuple[bool, float]:
            started = time.thread_time()
            return watch.look(session), time.thread_time() - started

        pause: float = _MIN_PAUSE_SECONDS
        while True:
            await asyncio.sleep(min(max(pause, _MIN_PAUSE_SECONDS), _MAX_PAUSE_SECONDS))
            try:
                # Anything sooner would start a long run over again each time.
                has_changed, seconds = await server.analyse(look, Priority.LAST)
            except Exception:
                server.log_crash()
                has_changed, seconds = False, _MAX_PAUSE_SECONDS
            pause = seconds * _REST_FOR_WORK
            if has_changed:
                check_again()

    def notice(events: list[tuple[str, bool]]) -> None:
        async def apply() -> None:
            if await server.analyse(partial(_files_changed, events)):
                check_again()

        if events:
            server.spawn(apply())

    def check_again() -> None:
        server.diagnostics.schedule()
        server.providers.refresh()

    def watched(params: Any) -> None:
        events, created = [], []
        may_matter = sieve(server.watched_files)
        for change in params["changes"]:
            uri, kind = change["uri"], change["type"]
            if may_matter(unquote(uri, errors="surrogateescape") if "%" in uri else uri):
                events.append((uri, kind == _CHANGED))
            elif kind == _CREATED:
                created.append(uri)
        notice(events + _folders_among(created[:_LOOKS_AT_ONCE]))
        if len(created) > _LOOKS_AT_ONCE:
            server.spawn(notice_folders(created[_LOOKS_AT_ONCE:]))

    async def notice_folders(uris: list[str]) -> None:
        folders = []
        for start in range(0, len(uris), _LOOKS_AT_ONCE):
            await asyncio.sleep(_REST_BETWEEN_LOOKS_SECONDS)
            folders += _folders_among(uris[start : start + _LOOKS_AT_ONCE])
        notice(folders)

    server.on(types.INITIALIZED, initialized)
    server.on(WATCHED_FILES, watched)
    server.on(types.TEXT_DOCUMENT_DID_SAVE, lambda saved: notice([(saved.text_document.uri, True)]))


def _folders_among(uris: list[str]) -> list[tuple[str, bool]]:
    return [(uri, False) for uri in uris if os.path.isdir(written_path_of(uri) or "")]


def _files_changed(events: list[tuple[str, bool]], session: Session) -> bool:
    """A link that comes or goes counts under its own name too."""
    changes: dict[tuple[Path, bool], None] = {}
    for uri, is_edit in events:
        if (real := path_of(uri)) and (written := written_path_of(uri)):
            folder, name = os.path.split(written)
            changes[real, is_edit] = changes[Path(os.path.realpath(folder), name), is_edit] = None
    return files_changed(session, changes)

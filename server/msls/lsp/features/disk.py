"""Follows changes on disk: through the editor where it can watch files, or else by looking."""

from __future__ import annotations

import asyncio
import time

from lsprotocol import types

from msls.ide.disk import SETTINGS_PATTERNS, DiskWatch, baseline_changed, files_changed
from msls.lsp.documents import Document, path_of
from msls.lsp.server import Server
from msls.project.checkpoints import CHECKPOINT_SUFFIXES
from msls.project.discovery import OPERATOR_SUFFIXES, SUFFIXES

_WATCHING = "workspace.did_change_watched_files.dynamic_registration"
_MIN_PAUSE_SECONDS, _MAX_PAUSE_SECONDS = 1, 5
# Looking at a large project takes longer, so it is done less often.
_REST_FOR_WORK = 50


def register(server: Server) -> None:
    def initialized(_: object) -> None:
        server.spawn(poll())
        if not server.client.supports(_WATCHING):
            return
        # A folder that is moved or deleted is reported by its own name alone.
        comings_and_goings = types.WatchKind.Create | types.WatchKind.Delete
        watchers = [
            types.FileSystemWatcher("**/*", comings_and_goings),
            *(
                types.FileSystemWatcher(f"**/{pattern}", types.WatchKind.Change)
                for pattern in (
                    *(
                        f"*{s}"
                        for s in (
                            *SUFFIXES,
                            *OPERATOR_SUFFIXES,
                            *CHECKPOINT_SUFFIXES,
                            ".yaml",
                            ".yml",
                        )
                    ),
                    *SETTINGS_PATTERNS,
                )
            ),
        ]
        method = types.WORKSPACE_DID_CHANGE_WATCHED_FILES
        options = types.DidChangeWatchedFilesRegistrationOptions(watchers)
        params = types.RegistrationParams([types.Registration(method, method, options)])
        server.spawn(server.client.request(types.CLIENT_REGISTER_CAPABILITY, params))

    def is_watched(document: Document) -> bool:
        """An editor watches its workspace folders only."""
        is_inside = not server.folders.keys().isdisjoint(document.path.parents)
        return is_inside and bool(server.client.supports(_WATCHING))

    async def poll() -> None:
        watch = DiskWatch()
        while True:
            started = time.process_time()
            is_needed = not all(map(is_watched, server.documents))
            look = watch.look if is_needed else baseline_changed
            if await server.analyse(look, in_background=True):
                check_again()
            pause = (time.process_time() - started) * _REST_FOR_WORK
            await asyncio.sleep(min(max(pause, _MIN_PAUSE_SECONDS), _MAX_PAUSE_SECONDS))

    async def notice(events: list[tuple[str, bool]]) -> None:
        changes = [(path, is_edit) for uri, is_edit in events if (path := path_of(uri))]
        if await server.analyse(lambda session: files_changed(session, changes)):
            check_again()

    def check_again() -> None:
        server.diagnostics.schedule()
        server.providers.refresh()

    def watched(params: types.DidChangeWatchedFilesParams) -> None:
        events = [(each.uri, each.type == types.FileChangeType.Changed) for each in params.changes]
        server.spawn(notice(events))

    def saved(params: types.DidSaveTextDocumentParams) -> None:
        server.spawn(notice([(params.text_document.uri, True)]))

    server.on(types.INITIALIZED, initialized)
    server.on(types.WORKSPACE_DID_CHANGE_WATCHED_FILES, watched)
    server.on(types.TEXT_DOCUMENT_DID_SAVE, saved)

"""Follows changes on disk: through the editor where it can watch files, or else by looking."""

from __future__ import annotations

import asyncio

from lsprotocol import types

from msls.ide.disk import SETTINGS_PATTERNS, DiskWatch, files_changed
from msls.lsp.documents import path_of
from msls.lsp.server import Server

_POLL_SECONDS = 1.5


def register(server: Server) -> None:
    def initialized(_: object) -> None:
        if not server.client.supports("workspace.did_change_watched_files.dynamic_registration"):
            server.spawn(poll())
            return
        # A folder that is moved or deleted is reported by its own name alone.
        comings_and_goings = types.WatchKind.Create | types.WatchKind.Delete
        watchers = [
            types.FileSystemWatcher("**/*", comings_and_goings),
            *(
                types.FileSystemWatcher(f"**/{pattern}", types.WatchKind.Change)
                for pattern in ("*.py", "*.ipynb", *SETTINGS_PATTERNS)
            ),
        ]
        method = types.WORKSPACE_DID_CHANGE_WATCHED_FILES
        options = types.DidChangeWatchedFilesRegistrationOptions(watchers)
        params = types.RegistrationParams([types.Registration(method, method, options)])
        server.spawn(server.client.request(types.CLIENT_REGISTER_CAPABILITY, params))

    async def poll() -> None:
        watch = DiskWatch()
        while True:
            if await server.analyse(watch.look, in_background=True):
                check_again()
            await asyncio.sleep(_POLL_SECONDS)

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

"""Follows the editor's settings, its workspace folders and its trust in them."""

from __future__ import annotations

import asyncio
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lsprotocol import types

from msls.ide.configuration import Configuration
from msls.lsp.documents import path_of
from msls.lsp.server import Server

_SECTION = "msls"
_TABLES = ("scriptArguments",)


def register(server: Server) -> None:
    settings = _Settings(server)
    server.on(types.INITIALIZE, settings.initialize)
    server.on(types.INITIALIZED, settings.initialized)
    server.on(types.WORKSPACE_DID_CHANGE_CONFIGURATION, settings.pushed)
    server.on(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS, settings.folders_changed)
    server.on("msls/didChangeTrust", settings.trust_changed)


def _section(settings: object) -> dict[str, object]:
    """Clients send the section itself, or an object of sections, which may lack ours."""
    section = settings.get(_SECTION, settings) if isinstance(settings, dict) else None
    items = section.items() if isinstance(section, dict) else ()
    return {n: value for n, value in items if n in _TABLES or not isinstance(value, dict)}


class _Settings:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._initial: Mapping[str, object] = {}
        self._pushed: Mapping[str, object] = {}
        self._loading: asyncio.Task[None] | None = None

    def initialize(self, params: types.InitializeParams) -> None:
        server = self._server
        server.trusted = server.client.options.get("trusted") in (None, True)
        self._initial = _section(server.client.options.get("settings"))
        root = params.root_uri or (params.root_path and Path(params.root_path).absolute().as_uri())
        uris = [folder.uri for folder in params.workspace_folders or ()] or [root or ""]
        server.folders = {path: uri for uri in uris if (path := path_of(uri))}

    def initialized(self, _: object) -> None:
        client = self._server.client
        if client.supports("workspace.did_change_configuration.dynamic_registration"):
            method = types.WORKSPACE_DID_CHANGE_CONFIGURATION
            params = types.RegistrationParams([types.Registration(method, method, {})])
            self._server.spawn(client.request(types.CLIENT_REGISTER_CAPABILITY, params))
        self._reload()

    def pushed(self, params: types.DidChangeConfigurationParams) -> None:
        self._pushed = _section(params.settings)
        if isinstance(params.settings, dict) and _SECTION in params.settings:
            self._initial = {}
        self._reload()

    def folders_changed(self, params: types.DidChangeWorkspaceFoldersParams) -> None:
        removed = {path_of(folder.uri) for folder in params.event.removed}
        kept = {path: uri for path, uri in self._server.folders.items() if path not in removed}
        added = {path: f.uri for f in params.event.added if (path := path_of(f.uri))}
        self._server.folders = {**kept, **added}
        self._reload()

    def trust_changed(self, params: Any) -> None:
        self._server.trusted = isinstance(params, dict) and params.get("trusted") is True
        self._reload()

    def _reload(self) -> None:
        """Analysis waits meanwhile, so that nothing is done with settings that no longer hold."""
        self._server.configured.clear()
        if self._loading:
            self._loading.cancel()
        self._loading = self._server.spawn(self._load())

    async def _load(self) -> None:
        server, folders = self._server, self._server.folders
        scopes = [None, *folders.values()]
        answers = []
        if server.client.supports("workspace.configuration"):
            items = [types.ConfigurationItem(scope_uri=uri, section=_SECTION) for uri in scopes]
            params = types.ConfigurationParams(items)
            answers = list(await server.client.request(types.WORKSPACE_CONFIGURATION, params) or ())
        answers += [None] * len(scopes)
        general, *sections = (
            {**self._initial, **(_section(answer) or self._pushed)} for answer in answers
        )
        configuration = Configuration(general, dict(zip(folders, sections)), server.trusted)
        server.configure(configuration)

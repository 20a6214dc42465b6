"""`msls/status`: what is assumed for a file."""

from __future__ import annotations

from typing import Any

from msls.ide.status import status_of
from msls.lsp.server import Server
from msls.lsp.worker import Priority


def register(server: Server) -> None:
    async def status(params: Any) -> dict[str, object]:
        uri = str(params.get("uri")) if isinstance(params, dict) else ""
        path = server.path_for_settings(uri)
        found = await server.analyse(lambda session: status_of(session, path), Priority.BACKGROUND)
        release, reason = found.assumption
        language = found.language or server.client.locale_language
        return {
            "usesMindspore": found.uses_mindspore,
            "release": release.label,
            "guessed": release.guessed,
            "reason": reason.for_editor.render(language),
            "mode": found.mode,
            "device": found.device,
            **({"doubt": found.doubt.render(language)} if found.doubt else {}),
        }

    server.on("msls/status", status)

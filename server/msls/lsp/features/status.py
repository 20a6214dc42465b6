"""`msls/status`: what is assumed for a file."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from msls.ide.session import Session
from msls.lsp.documents import path_of, stand_in_path
from msls.lsp.server import Server


def register(server: Server) -> None:
    def status_of(session: Session, path: Path) -> dict[str, object]:
        project = session.project_of(path)
        release, reason = project.assumption
        return {
            "usesMindspore": session.uses_mindspore(path),
            "release": release.label,
            "guessed": release.guessed,
            "reason": reason.render(project.settings.language or server.client.locale_language),
            "mode": project.settings.mode,
            "device": project.settings.device_target,
        }

    async def status(params: Any) -> dict[str, object]:
        uri = str(params.get("uri")) if isinstance(params, dict) else ""
        document = server.documents.get(uri)
        path = document.path if document else path_of(uri)
        known = path or stand_in_path(uri, next(iter(server.folders), None))
        return await server.analyse(lambda session: status_of(session, known))

    server.on("msls/status", status)

"""`msls.server.readHost`: keeps the release and the API of the host for checking."""

from __future__ import annotations

import asyncio
import threading
from collections.abc import Mapping
from functools import partial
from typing import Any

from msls.ide.session import Session
from msls.lsp.server import Server
from msls.text.language import Text, UserError

_TITLE = Text("Reading the host's MindSpore", "正在读取主机上的 MindSpore")
_UNTRUSTED = Text(
    "trust this workspace first: its settings say what runs on the host",
    "请先信任此工作区：其设置决定了在主机上运行的内容",
)


def register(server: Server) -> None:
    server.command("msls.server.readHost", partial(_read_host, server))


async def _read_host(server: Server, argument: Mapping[str, Any]) -> dict[str, object]:
    from msls.verify.host.reading import read_host, summary

    path = server.path_for_settings(str(argument.get("uri") or ""))
    settings = await server.analyse(lambda session: session.project_of(path).settings)
    if not server.trusted:
        raise UserError(_UNTRUSTED)
    cancel = threading.Event()
    async with server.client.progress(_TITLE):
        try:
            release = await asyncio.to_thread(read_host, settings, cancel)
        finally:
            cancel.set()
    server.change(Session.refresh)
    server.providers.refresh()
    server.client.show(summary(settings, release))
    return {"host": settings.host, "mindspore": release.label}

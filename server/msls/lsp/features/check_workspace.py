"""`msls.server.checkWorkspace`: the findings of files that are not open, from then on."""

from __future__ import annotations

import asyncio
from collections import Counter
from functools import partial

from lsprotocol import types

from msls.ide.session import Session
from msls.lsp.server import Server
from msls.rules.finding import Severity
from msls.text.language import Text, UserError, counted

_TITLE = Text("Checking MindSpore code", "正在检查 MindSpore 代码")
_NO_FOLDER = Text(
    "no folder is open, so there is nothing to check", "未打开文件夹，没有可检查的内容"
)
_SUMMARY = Text("checked {files}: {errors}, {warnings}", "已检查 {files}：{errors}，{warnings}")


def register(server: Server) -> None:
    async def check_open_files_only(_: object) -> None:
        _switch(server, False)
        await server.diagnostics.listing.done()

    server.command("msls.server.checkWorkspace", partial(_check_workspace, server))
    server.command("msls.server.checkOpenFiles", check_open_files_only)
    server.on(types.INITIALIZED, lambda _: server.spawn(_resume(server)))


def _switch(server: Server, is_on: bool) -> None:
    def switch(session: Session) -> None:
        if is_on:
            session.refresh()
        session.following.switch(is_on)

    server.change(switch)


async def _resume(server: Server) -> None:
    """The list fills again after a restart, and says so."""
    if await server.analyse(lambda session: session.following.folders):
        await _sweep(server)


async def _sweep(server: Server) -> None:
    """Cancelling it stops the following."""
    listing, told = server.diagnostics.listing, set()
    async with server.client.progress(_TITLE) as report:

        def watch(done: int, total: int) -> None:
            if total and (percentage := 100 * done // total) not in told:
                told.add(percentage)
                report(f"{done}/{total}", percentage)

        listing.watchers.append(watch)
        try:
            await listing.done()
        except asyncio.CancelledError:
            if server.is_running:
                _switch(server, False)
            raise
        finally:
            listing.watchers.remove(watch)


async def _check_workspace(server: Server, _: object) -> dict[str, int]:
    if not server.folders:
        raise UserError(_NO_FOLDER)
    await server.configured.wait()
    _switch(server, True)
    await _sweep(server)
    counts = server.diagnostics.listing.counts
    totals: Counter[Severity] = sum(counts.values(), Counter())
    errors, warnings = totals[Severity.ERROR], totals[Severity.WARNING]
    server.client.show(
        _SUMMARY.format(
            files=counted(len(counts), Text("file", "文件")),
            errors=counted(errors, Text("error", "错误")),
            warnings=counted(warnings, Text("warning", "警告")),
        )
    )
    return {"files": len(counts), "errors": errors, "warnings": warnings}

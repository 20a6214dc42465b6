"""`msls.server.checkWorkspace`: the findings of files that are not open."""

from __future__ import annotations

from collections import Counter
from functools import partial
from pathlib import Path

from msls.ide.session import Session
from msls.lsp.server import Server
from msls.lsp.worker import Priority
from msls.project.discovery import python_files
from msls.rules.finding import Severity
from msls.text.language import Text, UserError, counted

_TITLE = Text("Checking MindSpore code", "正在检查 MindSpore 代码")
_NO_FOLDER = Text(
    "no folder is open, so there is nothing to check", "未打开文件夹，没有可检查的内容"
)
_SUMMARY = Text("checked {files}: {errors}, {warnings}", "已检查 {files}：{errors}，{warnings}")


def register(server: Server) -> None:
    server.command("msls.server.checkWorkspace", partial(_check_workspace, server))


def _files(session: Session) -> list[Path]:
    session.refresh()
    found = {path for folder in session.folders for path in python_files(folder)}
    return sorted(path for path in found if not session.project_of(path).is_excluded(path))


async def _check_workspace(server: Server, _: object) -> dict[str, int]:
    if not server.folders:
        raise UserError(_NO_FOLDER)
    totals: Counter[Severity] = Counter()
    async with server.client.progress(_TITLE) as report:
        paths = await server.analyse(_files, in_background=True)
        for done, path in enumerate(paths):
            if done % (len(paths) // 100 + 1) == 0:
                report(f"{done}/{len(paths)}", 100 * done // len(paths))
            checked = await server.analyse_at(Priority.IDLE, partial(Session.check, path=path))
            totals.update(finding.severity for finding in checked.findings)
            server.diagnostics.list_file(path, checked)
    errors, warnings = totals[Severity.ERROR], totals[Severity.WARNING]
    server.client.show(
        _SUMMARY.format(
            files=counted(len(paths), Text("file", "文件")),
            errors=counted(errors, Text("error", "错误")),
            warnings=counted(warnings, Text("warning", "警告")),
        )
    )
    return {"files": len(paths), "errors": errors, "warnings": warnings}

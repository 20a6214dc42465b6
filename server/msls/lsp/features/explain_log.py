"""`msls.server.explainLog`: what a pasted MindSpore log means."""

from __future__ import annotations

from functools import partial
from io import BytesIO
from pathlib import Path
from typing import Any

from msls.engine.explaining import UNKNOWN_LOG, ExplainedLog, explain
from msls.ide.log_page import log_page
from msls.ide.session import Session
from msls.lsp.server import Server
from msls.text.language import LANGUAGES, Text, UserError

_TITLE = Text("What the log means", "日志的含义")
_NO_TEXT = Text("there is no log to explain", "没有可解释的日志")


def register(server: Server) -> None:
    server.command("msls.server.explainLog", partial(_explain_log, server))


def _explained(text: str, near: Path | None, session: Session) -> ExplainedLog:
    """The log's files are sought beside the open file, in its project, and in each folder."""
    folders = [near.parent, session.project_of(near).root] if near else []
    log = BytesIO(text.encode("utf-8", "replace"))
    return explain(log, session.files, [*folders, *session.folders], session.project_of)


async def _explain_log(server: Server, argument: dict[str, Any]) -> dict[str, object]:
    text = argument.get("text")
    if not isinstance(text, str) or not text.strip():
        raise UserError(_NO_TEXT)
    document = server.documents.get(str(argument.get("uri")))
    explained = await server.analyse(partial(_explained, text, document.path if document else None))
    if explained.explanations or explained.places:
        server.client.report(_TITLE, Text(*(log_page(explained, each) for each in LANGUAGES)))
    else:
        server.client.show(UNKNOWN_LOG)
    return {
        "known": bool(explained.explanations),
        "codes": [e.rule for e in explained.explanations if e.rule],
    }

"""pygls, set up to survive malformed messages and to leave documents to us.

All use of its internals is here. tests/lsp/test_stock_pygls.py shows why each is needed.
"""

from __future__ import annotations

import asyncio
import json
import re
import signal
import threading
from contextlib import suppress
from typing import Any, BinaryIO

from lsprotocol import converters, types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams
from pygls.io_ import StdoutWriter
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol

import msls

# pygls corrupts its copy of a text that has a form feed, and spreads a command's arguments.
_NOT_LEFT_TO_PYGLS = (
    types.TEXT_DOCUMENT_DID_OPEN,
    types.TEXT_DOCUMENT_DID_CHANGE,
    types.TEXT_DOCUMENT_DID_CLOSE,
    types.NOTEBOOK_DOCUMENT_DID_OPEN,
    types.NOTEBOOK_DOCUMENT_DID_CHANGE,
    types.NOTEBOOK_DOCUMENT_DID_CLOSE,
    types.WORKSPACE_EXECUTE_COMMAND,
    types.EXIT,
)
# File events come by the thousand. Under this name they stay plain JSON, which is far quicker.
WATCHED_FILES = "msls/watchedFiles"
_CONTENT_LENGTH = re.compile(rb"(?i)content-length:\s*(\d{1,9})\s*$")


class _Protocol(LanguageServerProtocol):
    has_shut_down = False

    def receive(self, body: bytes) -> None:
        """pygls would leave a malformed request unanswered, and its sender waiting."""
        message = json.loads(body.decode("utf-8", "replace"))
        if message.get("method") == types.WORKSPACE_DID_CHANGE_WATCHED_FILES:
            message["method"] = WATCHED_FILES
        if str(message.get("method")).startswith("msls/"):
            message.setdefault("params", None)
        number = message.get("id")
        try:
            self.handle_message(self.structure_message(message))
            self.has_shut_down |= message.get("method") == types.SHUTDOWN
        except (JsonRpcException, AttributeError):
            problem = JsonRpcInvalidParams().to_response_error()
            if isinstance(number, (int, str)) and "method" in message:
                self._send_response(number, error=problem)
            elif isinstance(number, (int, str)):
                failure: Any = types.ResponseErrorMessage(id=number, error=problem)
                self.handle_message(failure)
            raise


def _read_message(reader: BinaryIO) -> bytes | None:
    """None at the end of the input. What is no header is skipped."""
    length = None
    while line := reader.readline():
        if header := _CONTENT_LENGTH.search(line):
            length = int(header[1])
        elif length is not None and not line.strip():
            return reader.read(length)
    return None


class Transport(LanguageServer):
    """The parameters and results of `msls/` methods are plain JSON values."""

    protocol: _Protocol

    def __init__(self) -> None:
        python_cells = types.NotebookDocumentFilterWithCells(
            cells=[types.NotebookCellLanguage(language="python")]
        )
        super().__init__(
            "msls",
            msls.__version__,
            # VS Code's client holds a whole text back for 200 ms, and sends an edit at once.
            text_document_sync_kind=types.TextDocumentSyncKind.Incremental,
            notebook_document_sync=types.NotebookDocumentSyncOptions([python_cells], save=True),
            protocol_cls=_Protocol,
            converter_factory=converters.get_converter,
        )
        for method in _NOT_LEFT_TO_PYGLS:
            del self.protocol.fm.builtin_features[method]

    async def listen(self, reader: BinaryIO, writer: BinaryIO) -> int:
        """Serve until the client says `exit` or goes away, and give the exit status."""
        loop, ended = asyncio.get_running_loop(), asyncio.Event()

        def receive(body: bytes) -> None:
            try:
                self.protocol.receive(body)
            except BrokenPipeError:
                ended.set()
            except Exception as error:
                self.report_server_error(error, None)

        def read() -> None:
            with suppress(RuntimeError):  # The loop has closed.
                with suppress(OSError):
                    while (body := _read_message(reader)) is not None:
                        loop.call_soon_threadsafe(receive, body)
                loop.call_soon_threadsafe(ended.set)

        self.feature(types.EXIT)(lambda _: ended.set())
        # Ending in good order lets features stop the programs that they started.
        with suppress(NotImplementedError):
            loop.add_signal_handler(signal.SIGTERM, ended.set)
        self.protocol.set_writer(StdoutWriter(writer))
        threading.Thread(target=read, name="input", daemon=True).start()
        await ended.wait()
        return 0 if self.protocol.has_shut_down else 1

    def report_server_error(self, error: Exception, source: object) -> None:
        """To the log: pygls would interrupt the user."""
        self.window_log_message(types.LogMessageParams(types.MessageType.Error, repr(error)))

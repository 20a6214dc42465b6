"""The editor: what it can do, and the ways to talk to its user."""

from __future__ import annotations

import asyncio
import uuid
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from msls.lsp.documents import Part
from msls.lsp.transport import Transport
from msls.lsp.waiting import within
from msls.text.language import Text, language_of_locale

# Takes a message, and a percentage if one is known. It is called on the event loop.
Reporter = Callable[..., None]

_ANSWER_SECONDS = 10


class Client:
    def __init__(self, transport: Transport) -> None:
        self._transport = transport
        self._capabilities: object = None
        self.options: Mapping[str, Any] = {}
        self.locale_language = "en"
        # That of the settings, or else of the locale.
        self.language = "en"

    def introduce(self, params: types.InitializeParams) -> None:
        self._capabilities = params.capabilities
        options = params.initialization_options
        self.options = options if isinstance(options, dict) else {}
        self.language = self.locale_language = language_of_locale(params.locale or "")

    def supports(self, capability: str) -> Any:
        """A client capability by its dotted name, such as `workspace.apply_edit`."""
        found = self._capabilities
        for name in capability.split("."):
            found = getattr(found, name, None)
        return found

    @property
    def encoding(self) -> str:
        chosen = self._transport.workspace.position_encoding or "utf-16"
        return str(getattr(chosen, "value", chosen))

    def _rendered(self, text: Text | str) -> str:
        return text if isinstance(text, str) else text.for_editor.render(self.language)

    async def request(
        self, method: str, params: object = None, seconds: float | None = _ANSWER_SECONDS
    ) -> Any:
        """None if the client refuses, or does not answer in time."""
        with suppress(JsonRpcException):
            answer = self._transport.protocol.send_request_async(method, params)
            return await within(seconds, asyncio.shield(answer))
        return None

    def show(self, text: Text | str, kind: types.MessageType = types.MessageType.Info) -> None:
        self._transport.window_show_message(types.ShowMessageParams(kind, self._message(text)))

    def _message(self, text: Text | str) -> str:
        # VS Code makes links in messages, and these may quote a file that nobody has read yet.
        return f"msls: {self._rendered(text)}".replace("](", "] (")

    def log(self, text: Text | str, kind: types.MessageType = types.MessageType.Info) -> None:
        self._transport.window_log_message(types.LogMessageParams(kind, self._rendered(text)))

    def report(self, title: Text | str, markdown: Text | str, advice: str | None = None) -> None:
        """A page to read. A client that cannot show one gets the title, and the page in its log.

        `advice` is a sentence of the page that names a setting. A page has no buttons, so it is
        shown as a message too.
        """
        if self.options.get("reports"):
            page = {"title": self._rendered(title), "markdown": self._rendered(markdown)}
            self._transport.protocol.notify("msls/report", page)
            if advice:
                self.show(advice, types.MessageType.Warning)
        else:
            self.show(title)
            self.log(markdown)

    @property
    def can_ask(self) -> bool:
        return bool(self.options.get("prompts"))

    async def ask_input(
        self, prompt: Text | str, placeholder: str = "", refused: tuple[str, Text] | None = None
    ) -> str | None:
        """None if the user declines, or the client cannot ask.

        `refused` is the last answer, and what was wrong with it.
        """
        question = {"prompt": self._rendered(prompt), "placeholder": placeholder}
        if refused:
            question |= {"value": refused[0], "problem": self._rendered(refused[1])}
        answer = await self.request("msls/askInput", question, None) if self.can_ask else None
        return answer if isinstance(answer, str) else None

    async def confirm(self, question: Text, yes: Text) -> bool:
        action = types.MessageActionItem(self._rendered(yes))
        params = types.ShowMessageRequestParams(
            types.MessageType.Warning, self._message(question), [action]
        )
        answer = await self.request(types.WINDOW_SHOW_MESSAGE_REQUEST, params, None)
        return bool(answer and answer.title == action.title)

    def workspace_edit(self, edits: Mapping[Part, Sequence[types.TextEdit]]) -> types.WorkspaceEdit:
        """With versions where it can, so that the editor refuses an edit of an older text."""
        if not self.supports("workspace.workspace_edit.document_changes"):
            return types.WorkspaceEdit(changes={part.uri: each for part, each in edits.items()})
        return types.WorkspaceEdit(
            document_changes=[
                types.TextDocumentEdit(
                    types.OptionalVersionedTextDocumentIdentifier(part.uri, part.version), each
                )
                for part, each in edits.items()
            ]
        )

    async def apply_edit(self, edits: Mapping[Part, Sequence[types.TextEdit]]) -> bool:
        params = types.ApplyWorkspaceEditParams(self.workspace_edit(edits))
        answer = await self.request(types.WORKSPACE_APPLY_EDIT, params, None)
        return bool(answer and answer.applied)

    @asynccontextmanager
    async def progress(self, title: Text | str) -> AsyncIterator[Reporter]:
        """A progress bar. Its cancel button cancels the current task."""
        task, bars = asyncio.current_task(), self._transport.work_done_progress
        if task is None or not self.supports("window.work_done_progress"):
            yield lambda *_: None
            return
        token = str(uuid.uuid4())

        def report(message: Text | str, percentage: int | None = None) -> None:
            value = types.WorkDoneProgressReport(
                message=self._rendered(message), percentage=percentage
            )
            bars.report(token, value)

        await self.request(
            types.WINDOW_WORK_DONE_PROGRESS_CREATE, types.WorkDoneProgressCreateParams(token)
        )
        bars.begin(token, types.WorkDoneProgressBegin(self._rendered(title), cancellable=True))
        bars.tokens[token].add_done_callback(lambda _: task.cancel())
        try:
            yield report
        finally:
            bars.tokens.pop(token, None)
            bars.end(token, types.WorkDoneProgressEnd())

"""The requests that several features answer together.

A provider sees a whole document, and gives offsets. For a notebook, what lies in the cell that was
asked about is picked out here. A provider that fails costs only its own answer.
"""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from lsprotocol import types

from msls.ide.annotations import Hint, Hover, Lens
from msls.lsp.documents import Document
from msls.lsp.worker import Priority
from msls.rules.finding import Finding

if TYPE_CHECKING:
    from msls.lsp.server import Server

Item = TypeVar("Item")

FIX_ALL = "source.fixAll.msls"
FIX_NOTEBOOK = "notebook.source.fixAll.msls"


class ActionRequest(NamedTuple):
    """`findings` are those at the selection. `uri` is that of the file or the cell."""

    document: Document
    uri: str
    start: int
    end: int
    findings: list[Finding]
    only: Sequence[str]
    is_automatic: bool

    def wants(self, kind: str) -> bool:
        return not self.only or any(f"{kind}.".startswith(f"{each}.") for each in self.only)


ActionProvider = Callable[[ActionRequest], Awaitable[Iterable[types.CodeAction]]]


class Providers:
    """A feature appends to these lists."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._asking: dict[asyncio.Task[Any], Document] = {}
        self.hovers: list[Callable[[Document, int], Awaitable[Iterable[Hover]]]] = []
        self.lenses: list[Callable[[Document], Awaitable[Iterable[Lens]]]] = []
        self.hints: list[Callable[[Document], Awaitable[Iterable[Hint]]]] = []
        self.actions: list[ActionProvider] = []
        # These follow all others in the editor's menu.
        self.last_actions: list[ActionProvider] = []
        # Each is called when anything has changed that a run may depend on.
        self.on_change: list[Callable[[], None]] = []
        # Each gives the findings to show, with its own added or marked. It runs on the event loop.
        self.revisers: list[Callable[[Document, list[Finding]], list[Finding]]] = []

    def serve(self) -> None:
        on = self._server.on
        kinds = ["quickfix", "refactor.rewrite", FIX_ALL, FIX_NOTEBOOK]
        on(types.TEXT_DOCUMENT_CODE_ACTION, self._actions, types.CodeActionOptions(kinds))
        on(types.TEXT_DOCUMENT_HOVER, self._hover)
        on(types.TEXT_DOCUMENT_CODE_LENS, self._lenses)
        on(types.TEXT_DOCUMENT_INLAY_HINT, self._hints)

    def refresh(self) -> None:
        """Have the editor ask for lenses and hints again."""
        client = self._server.client
        if client.supports("workspace.code_lens.refresh_support"):
            self._server.spawn(client.request(types.WORKSPACE_CODE_LENS_REFRESH))
        if client.supports("workspace.inlay_hint.refresh_support"):
            self._server.spawn(client.request(types.WORKSPACE_INLAY_HINT_REFRESH))

    def drop_stale(self) -> None:
        """Work on an older version must not hold up the diagnostics of the new one."""
        for task, document in self._asking.items():
            if not self._server.documents.is_current(document):
                task.cancel()

    async def _gather(
        self,
        providers: Iterable[Callable[..., Awaitable[Iterable[Item]]]],
        document: Document,
        *arguments: Any,
    ) -> list[Item]:
        async def ask(provide: Callable[..., Awaitable[Iterable[Item]]]) -> Iterable[Item]:
            try:
                return await provide(*arguments)
            except Exception:
                self._server.log_crash()
                return ()

        async def ask_all() -> list[Item]:
            # The file's diagnostics go first.
            await self._server.diagnostics.findings(document)
            return [item for provide in providers for item in await ask(provide)]

        asking = self._server.spawn(ask_all())
        self._asking[asking] = document
        self.drop_stale()
        try:
            await asyncio.wait([asking])
        finally:
            del self._asking[asking]
            asking.cancel()
        is_current = self._server.documents.is_current(document)
        return asking.result() if is_current and not asking.cancelled() else []

    async def _hover(self, params: types.HoverParams) -> types.Hover | None:
        uri = params.text_document.uri
        if (document := self._server.documents.get(uri)) is None:
            return None
        offset = document.offset(uri, params.position)
        hovers = await self._gather(self.hovers, document, document, offset)
        if not hovers:
            return None
        narrowest = min(hovers, key=lambda hover: hover.end - hover.start)
        markdown = "\n\n---\n\n".join(dict.fromkeys(hover.markdown for hover in hovers))
        formats = self._server.client.supports("text_document.hover.content_format")
        kind = types.MarkupKind.Markdown
        return types.Hover(
            types.MarkupContent(
                types.MarkupKind.PlainText if formats and kind not in formats else kind, markdown
            ),
            document.location(narrowest.start, narrowest.end).range,
        )

    async def _lenses(self, params: types.CodeLensParams) -> list[types.CodeLens]:
        uri = params.text_document.uri
        if (document := self._server.documents.get(uri)) is None:
            return []
        lenses = []
        for lens in await self._gather(self.lenses, document, document):
            at = document.location(lens.offset, lens.offset)
            if at.uri == uri or not document.is_notebook:
                command = types.Command(
                    title=lens.title, command=lens.command, arguments=[lens.argument]
                )
                lenses.append(types.CodeLens(at.range, command))
        return lenses

    async def _hints(self, params: types.InlayHintParams) -> list[types.InlayHint]:
        uri = params.text_document.uri
        if (document := self._server.documents.get(uri)) is None:
            return []
        start, end = (document.offset(uri, at) for at in (params.range.start, params.range.end))
        return [
            types.InlayHint(
                position=document.location(hint.offset, hint.offset).range.start,
                label=hint.label,
                kind=types.InlayHintKind.Type,
                tooltip=hint.tooltip,
                padding_left=True,
            )
            for hint in await self._gather(self.hints, document, document)
            if start <= hint.offset <= end
        ]

    async def _vet(self, request: ActionRequest) -> list[Finding]:
        """In the background, so that the next keystroke does not wait for it."""
        source, findings = request.document.source, request.findings
        return await self._server.analyse(lambda s: s.vetted(source, findings), Priority.BACKGROUND)

    async def _actions(self, params: types.CodeActionParams) -> list[types.CodeAction]:
        uri, context = params.text_document.uri, params.context
        if (document := self._server.documents.get(uri)) is None:
            return []
        start, end = (document.offset(uri, at) for at in (params.range.start, params.range.end))
        # Some editors send the cursor alone, with the diagnostics of its whole line.
        named = [(each.code, each.range) for each in context.diagnostics]
        is_automatic = context.trigger_kind == types.CodeActionTriggerKind.Automatic
        findings = [
            finding
            for finding in await self._server.diagnostics.findings(document, not is_automatic)
            for at in [document.location(finding.span.start, finding.span.end)]
            if (finding.span.start <= end and start <= finding.span.end)
            or (at.uri == uri and (finding.code, at.range) in named)
        ]
        only = [str(getattr(kind, "value", kind)) for kind in context.only or ()]
        request = ActionRequest(document, uri, start, end, findings, only, is_automatic)
        if request.wants("quickfix") and any(finding.fixes for finding in findings):
            request = request._replace(findings=await self._gather([self._vet], document, request))
        actions = await self._gather([*self.actions, *self.last_actions], document, request)
        return [a for a in actions if request.wants(getattr(a.kind, "value", a.kind or ""))]

"""Sends findings as diagnostics, and only those of a document that have changed."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from lsprotocol import types

from msls.engine.locations import locate_in
from msls.ide.session import Checked
from msls.lsp.documents import Document
from msls.project.source import Source
from msls.rules.finding import Finding, Severity, Span

if TYPE_CHECKING:
    from msls.lsp.server import Server

_SEVERITIES = {
    Severity.ERROR: types.DiagnosticSeverity.Error,
    Severity.WARNING: types.DiagnosticSeverity.Warning,
    Severity.INFORMATION: types.DiagnosticSeverity.Information,
}


class Publisher:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._sent: dict[str, tuple[int | None, list[types.Diagnostic]]] = {}
        # The files that are not open, and have findings in the editor's list.
        self._listed: set[Path] = set()

    def clear(self, uris: Iterable[str]) -> None:
        for uri in uris:
            if self._sent.pop(uri, None):
                self._notify(uri, None, [])

    def list_file(self, path: Path, checked: Checked) -> None:
        """One that is not open."""
        source = checked.sources.get(path)
        if checked.findings:
            self._listed.add(path)
            findings = [_placed_on_disk(finding, source) for finding in checked.findings]
            self.publish(self.closed_document(path, source), checked._replace(findings=findings))
        elif path in self._listed:
            self._listed.remove(path)
            self.clear([path.as_uri()])

    def unlist(self, document: Document) -> None:
        """An open document may spell its URI otherwise, or have cells."""
        uri = document.path.as_uri()
        if document.path in self._listed and all(part.uri != uri for part in document.parts):
            self.clear([uri])
        self._listed.discard(document.path)

    def language_of(self, checked: Checked) -> str:
        return checked.language or self._server.client.locale_language

    def revised(self, document: Document, findings: list[Finding]) -> list[Finding]:
        for revise in self._server.providers.revisers:
            try:
                findings = revise(document, list(findings))
            except Exception:
                self._server.log_crash()
        return findings

    def publish(self, document: Document, checked: Checked) -> None:
        by_uri: dict[str, list[types.Diagnostic]] = {part.uri: [] for part in document.parts}
        for finding in self.revised(document, checked.findings):
            uri = document.location(finding.span.start, finding.span.end).uri
            by_uri[uri].append(self.diagnostic(document, finding, checked))
        for part in document.parts:
            state = (part.version, by_uri[part.uri])
            if self._sent.get(part.uri) != state:
                self._sent[part.uri] = state
                self._notify(part.uri, *state)

    def _notify(self, uri: str, version: int | None, found: list[types.Diagnostic]) -> None:
        params = types.PublishDiagnosticsParams(uri, found, version)
        self._server.transport.text_document_publish_diagnostics(params)

    def diagnostic(
        self, document: Document, finding: Finding, checked: Checked
    ) -> types.Diagnostic:
        language = self.language_of(checked)
        page = self._server.client.options.get("rulePageUri")
        related = [
            types.DiagnosticRelatedInformation(
                self._location(document, span, checked.sources), text.render(language)
            )
            for span, text in finding.related
        ]
        return types.Diagnostic(
            range=document.location(finding.span.start, finding.span.end).range,
            message=finding.message.render(language),
            severity=_SEVERITIES[finding.severity],
            code=finding.code,
            code_description=(
                types.CodeDescription(page.replace("{code}", finding.code))
                if isinstance(page, str)
                else None
            ),
            source="msls",
            related_information=related or None,
        )

    def _location(
        self, document: Document, span: Span, sources: Mapping[Path, Source]
    ) -> types.Location:
        holder = document if span.path == document.path else self._server.documents.at(span.path)
        if holder is None or (holder.is_notebook and not holder.source.cells):
            source = sources.get(span.path)
            holder, span = self.closed_document(span.path, source), _span_on_disk(span, source)
        return holder.location(span.start, span.end)

    def closed_document(self, path: Path, source: Source | None) -> Document:
        text = source.text if source and not source.cells else ""
        return Document.on_disk(path, text, self._server.client.encoding)


def _span_on_disk(span: Span, source: Source | None) -> Span:
    """The cells of a notebook that is not open have no URIs."""
    return span if source and not source.cells else Span(span.path, 0, 0)


def _placed_on_disk(finding: Finding, source: Source | None) -> Finding:
    message = finding.message
    message = locate_in(source, finding.span).naming_cell(message) if source else message
    return finding._replace(span=_span_on_disk(finding.span, source), message=message)

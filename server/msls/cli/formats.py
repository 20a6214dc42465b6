"""Findings for programs: one line each, JSON, SARIF and GitHub annotations."""

from __future__ import annotations

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

import msls
from msls.cli.terminal import as_text
from msls.engine.locations import Location, locate, locate_in_file
from msls.project.files import Files
from msls.rules import all_rules
from msls.rules.finding import Finding, OfferedFix, Severity, Span
from msls.text.language import Text


class Listing(NamedTuple):
    findings: list[Finding]
    files: Files
    language: str

    def locate(self, span: Span) -> Location:
        return locate(self.files, span)

    def locate_in_file(self, span: Span) -> Location:
        """For formats that know no cells. `placed` then says where in the notebook it is."""
        return locate_in_file(self.files, span)

    def placed(self, span: Span, message: Text) -> str:
        return self.locate(span).naming_cell(message).render(self.language)


def relative(path: Path) -> str:
    try:
        return Path(os.path.relpath(path, os.path.realpath(os.curdir))).as_posix()
    except ValueError:  # on another drive
        return path.as_posix()


def as_concise(listing: Listing) -> str:
    lines = []
    for finding in listing.findings:
        at = listing.locate_in_file(finding.span)
        place = f"{relative(finding.span.path)}:{at.line + 1}:{at.column + 1}"
        message = listing.placed(finding.span, finding.message)
        lines.append(as_text(f"{place}: {finding.severity.label} {finding.code} {message}") + "\n")
    return "".join(lines)


def _position(listing: Listing, span: Span) -> dict[str, Any]:
    at = listing.locate(span)
    return {
        "path": relative(span.path),
        **({"cell": at.cell} if at.cell else {}),
        "line": at.line + 1,
        "column": at.column + 1,
        "end_line": at.end_line + 1,
        "end_column": at.end_column + 1,
    }


def finding_as_json(listing: Listing, finding: Finding) -> dict[str, Any]:
    language = listing.language
    return {
        **_position(listing, finding.span),
        "code": finding.code,
        "name": all_rules()[finding.code].name,
        "severity": finding.severity.label,
        "message": finding.message.render(language),
        "fixes": [
            {
                "title": fix.title.render(language),
                "safe": fix.safe,
                **({"path": relative(fix.path)} if fix.path else {}),
            }
            for fix in finding.fixes
        ],
        "related": [
            {**_position(listing, span), "message": text.render(language)}
            for span, text in finding.related
        ],
    }


def as_json(listing: Listing) -> str:
    return (
        json.dumps([finding_as_json(listing, finding) for finding in listing.findings], indent=2)
        + "\n"
    )


_SARIF_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.INFORMATION: "note"}


def _sarif_message(text: str) -> dict[str, str]:
    """In SARIF, square brackets make links and braces make placeholders."""
    for special in "\\[]":
        text = text.replace(special, "\\" + special)
    return {"text": text.replace("{", "{{").replace("}", "}}")}


def _sarif_artifact(path: Path) -> dict[str, str]:
    return {"uri": quote(os.fsencode(relative(path)))}


def _sarif_region(listing: Listing, span: Span) -> dict[str, int]:
    at = listing.locate_in_file(span)
    return {
        "startLine": at.line + 1,
        "startColumn": at.column + 1,
        "endLine": at.end_line + 1,
        "endColumn": at.end_column + 1,
    }


def _sarif_location(listing: Listing, span: Span) -> dict[str, Any]:
    return {
        "physicalLocation": {
            "artifactLocation": _sarif_artifact(span.path),
            "region": _sarif_region(listing, span),
        }
    }


def _sarif_fix(listing: Listing, path: Path, fix: OfferedFix) -> dict[str, Any]:
    replacements = [
        {
            "deletedRegion": _sarif_region(listing, Span(path, edit.start, edit.end)),
            "insertedContent": {"text": edit.text},
        }
        for edit in sorted(fix.edits)
    ]
    return {
        "description": _sarif_message(fix.title.render(listing.language)),
        "artifactChanges": [
            {"artifactLocation": _sarif_artifact(path), "replacements": replacements}
        ],
    }


def as_sarif(listing: Listing) -> str:
    language = listing.language
    rules = [
        {
            "id": rule.code,
            "name": rule.name,
            "shortDescription": {"text": rule.summary(language)},
            "help": {"text": rule.page(language), "markdown": rule.page(language)},
        }
        for rule in map(
            all_rules().__getitem__, sorted({finding.code for finding in listing.findings})
        )
    ]
    results = [
        {
            "ruleId": finding.code,
            "level": _SARIF_LEVELS[finding.severity],
            "message": _sarif_message(listing.placed(finding.span, finding.message)),
            "locations": [_sarif_location(listing, finding.span)],
            "relatedLocations": [
                {
                    "id": number,
                    **_sarif_location(listing, span),
                    "message": _sarif_message(listing.placed(span, text)),
                }
                for number, (span, text) in enumerate(finding.related)
            ],
            "fixes": [
                _sarif_fix(listing, fix.path or finding.span.path, fix)
                for fix in finding.fixes
                if fix.path or not listing.locate(finding.span).cell
            ],
        }
        for finding in listing.findings
    ]
    driver = {"name": "msls", "version": msls.__version__, "rules": rules}
    run = {"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


_GITHUB_LEVELS = {
    Severity.ERROR: "error",
    Severity.WARNING: "warning",
    Severity.INFORMATION: "notice",
}


def _github_escaped(text: str, special: str = "") -> str:
    """The runner's log obeys control characters, as a terminal does."""
    return as_text("".join(f"%{ord(c):02X}" if c in "%\r\n" + special else c for c in text))


def as_github(listing: Listing) -> str:
    lines = []
    for finding in listing.findings:
        at = listing.locate_in_file(finding.span)
        fields = {
            "title": f"msls ({finding.code})",
            "file": relative(finding.span.path),
            "line": at.line + 1,
            "endLine": at.end_line + 1,
        }
        # GitHub takes columns only within one line.
        if at.line == at.end_line:
            fields.update(col=at.column + 1, endColumn=at.end_column + 1)
        properties = ",".join(
            f"{name}={_github_escaped(str(value), ':,')}" for name, value in fields.items()
        )
        message = _github_escaped(f"{finding.code} {listing.placed(finding.span, finding.message)}")
        lines.append(f"::{_GITHUB_LEVELS[finding.severity]} {properties}::{message}\n")
    return "".join(lines)


RENDERERS: dict[str, Callable[[Listing], str]] = {
    "concise": as_concise,
    "json": as_json,
    "sarif": as_sarif,
    "github": as_github,
}

"""The execution check in an editor: its training scripts, its copy of the workspace, its marks."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path

from msls.engine.checker import Checker
from msls.ide.session import Session
from msls.project.settings import Settings
from msls.project.source import Source
from msls.project.workspace import Workspace
from msls.rules.finding import Finding
from msls.verify.outcome import Outcome
from msls.verify.wording import confirmed

_GUARD = re.compile(r"(?m)^if .*__name__.*__main__")
_TOP_LEVEL_WORK = re.compile(
    r"(?m)^(?:for |while |with |(?:\w+ = )?[\w.]*(?:train|fit|main|run)\w*\()"
)
_TRAINING = re.compile(
    r"\.(?:train|fit)\((?!\)|True|False)|\b(?:for|while) .*epoch|TrainOneStep|"
    r"\b(?:train\w*|optim\w*|opt)\("
)


def training_start(session: Session, source: Source) -> int | None:
    """Where a training script's lens goes: on its `__main__` guard, or else at its top."""
    text = source.text
    guard = _GUARD.search(text)
    trains = _TRAINING.search(text) or source.path.stem.lower().startswith("train")
    if not (trains and (guard or _TOP_LEVEL_WORK.search(text))):
        return None
    return (guard.start() if guard else 0) if session.uses_mindspore(source.path) else None


class _Snapshot(Workspace):
    def __init__(self, settings: Settings, folders: list[Path]) -> None:
        super().__init__({}, folders)
        self._settings = settings

    def settings_in(self, folder: Path) -> Settings:
        return self._settings


def snapshot(session: Session, path: Path, has_consent: bool = False) -> Checker:
    """Shares nothing with the session, so a run can take its time while the user types on."""
    settings = session.project_of(path).settings
    settings = replace(settings, allow_unprotected=True) if has_consent else settings
    workspace = _Snapshot(settings, session.checker_of(path).workspace.folders)
    workspace.files.buffers = {p: source.edited(()) for p, source in session.files.buffers.items()}
    return Checker(workspace, jobs=1)


class RunResults:
    """The last outcome of each target, for as long as the code that ran stays the same."""

    def __init__(self) -> None:
        self._outcomes: dict[tuple[Path, str | None], Outcome] = {}

    @property
    def outcomes(self) -> list[Outcome]:
        return list(self._outcomes.values())

    def keep(self, outcome: Outcome) -> None:
        self._outcomes.pop(outcome.target[:2], None)
        if outcome.faults:
            self._outcomes[outcome.target[:2]] = outcome

    def drop(self, stale: list[Outcome]) -> None:
        self._outcomes = {key: each for key, each in self._outcomes.items() if each not in stale}

    def revised(self, source: Source, static: list[Finding]) -> list[Finding]:
        outcomes = [
            o for o in self._outcomes.values() if o.digests.get(source.path) == source.digest
        ]
        by = {(f.span, f.code): outcome for outcome in outcomes for f in outcome.confirmed}
        marked = [confirmed(f, by[f.span, f.code]) if (f.span, f.code) in by else f for f in static]

        def is_told(finding: Finding, outcome: Outcome) -> bool:
            """One fault is not shown twice on one line."""
            line = source.lines.position(finding.span.start)[0]
            return any(
                by.get((each.span, each.code)) is outcome
                and each.severity >= finding.severity
                and source.lines.position(each.span.start)[0] == line
                for each in static
            )

        own = {
            (finding.span, finding.code): finding._replace(message=finding.message.for_editor)
            for outcome in outcomes
            for finding in outcome.findings
            if finding.span.path == source.path and not is_told(finding, outcome)
        }
        return [*marked, *own.values()]

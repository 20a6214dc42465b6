"""`--upgrade-from`: of the findings for a release, those that an older one does not have."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from msls.engine.checker import Checker, Progress
from msls.engine.source_codes import UNCHECKED
from msls.knowledge.release import Release
from msls.project.workspace import Project, Workspace
from msls.rules.finding import Finding, Severity
from msls.text.language import Text, UserError

_NO_STEP = Text(
    "--upgrade-from {old} needs a later release to check for, not {new}: give --mindspore-version",
    "--upgrade-from {old} 需要更新的目标版本，而不是 {new}：请给出 --mindspore-version",
)
_DEPRECATED = "MS708"
# Only a check with `--upgrade-from` has these.
_OF_THE_STEP = ("MS731", "MS732", "MS733", "MS736", "MS737")


class UpgradeChecker(Checker):
    """Only the files that have findings are checked for the old release too."""

    def __init__(self, workspace: Workspace, jobs: int | None, old: Release) -> None:
        super().__init__(workspace, jobs)
        self._old = old

    def check(
        self, paths: Iterable[Path], progress: Progress | None = None, alone: bool = False
    ) -> dict[Path, list[Finding]]:
        paths = list(paths)
        for project in set(map(self.workspace.project_of, paths)):
            self._require_a_step(project)
        found = super().check(paths, progress, alone)
        doubtful = [path for path, each in found.items() if any(map(_may_be_old, each))]
        for path, before in self._checker_for_old().check(doubtful, progress, alone).items():
            known = {finding[:2]: finding for finding in before}
            found[path] = [each for each in found[path] if _is_new(each, known.get(each[:2]))]
        return {path: [f for f in each if f.code != _DEPRECATED] for path, each in found.items()}

    def _require_a_step(self, project: Project) -> None:
        """The old release may well be the installed one, and then nothing would be found."""
        new = project.assumption.release
        is_asked_for = "mindspore_version" in self.workspace.overrides
        if new.version < self._old.version or (
            new.version == self._old.version and not is_asked_for
        ):
            raise UserError(_NO_STEP.format(old=self._old.label, new=new.label))

    def _checker_for_old(self) -> Checker:
        """It shares the buffers, and is made anew, as fixes may have changed them."""
        workspace = self.workspace
        overrides = {**workspace.overrides, "mindspore_version": self._old.label}
        overrides.update(upgrade_from=None, baseline=None)
        return Checker(Workspace(overrides, workspace.folders, workspace.files), self._jobs)


def _may_be_old(finding: Finding) -> bool:
    return finding.code not in (*UNCHECKED, _DEPRECATED, *_OF_THE_STEP)


def _is_new(finding: Finding, before: Finding | None) -> bool:
    """Where the old release was not measured, what raises there too is only a warning."""
    if before is None or finding.code in UNCHECKED:
        return True
    return before.severity is Severity.INFORMATION and finding.severity > Severity.INFORMATION

"""One run: a file evaluated from its top, and all that the result depends on."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from msls.knowledge.effects import Mode
from msls.knowledge.release import Release, parse_release
from msls.project.checkpoints import Checkpoint
from msls.project.discovery import normalised
from msls.project.environment import InstalledSource
from msls.project.files import Files, classes_in, listing
from msls.project.imports import ImportResolver
from msls.project.operators import DefinedOperator
from msls.project.source import Source, digest_of
from msls.project.workspace import Overview, Project
from msls.rules.finding import Finding, Span


class Conditions(NamedTuple):
    """The settings that a run's result depends on."""

    release: Release
    mode: Mode
    device: str | None
    installed: InstalledSource | None
    # Each script that the setting `script-arguments` names, with those.
    arguments: tuple[tuple[Path, tuple[str, ...]], ...] = ()
    upgrade_from: Release | None = None


def conditions_of(project: Project) -> Conditions:
    mode = Mode.UNKNOWN if project.settings.mode == "auto" else Mode(project.settings.mode)
    release, device = project.assumption.release, project.settings.device_target
    arguments = tuple(
        (normalised(path), words) for path, words in project.settings.script_arguments
    )
    old = parse_release(project.settings.upgrade_from or "")
    # An upgrade with no other goal is to the newest release.
    release = release._replace(guessed=False) if old else release
    return Conditions(release, mode, device, project.installed_source, arguments, old)


@dataclass
class Dependencies:
    """Each question that a run asked of the project, with its answer. Failed imports count too."""

    digests: dict[Path, str | None] = field(default_factory=dict)
    imports: dict[tuple[Path, str], Path | None] = field(default_factory=dict)
    configuring: dict[Path, bool] = field(default_factory=dict)
    patches: dict[Path, tuple[str, ...]] = field(default_factory=dict)
    operators: dict[str, str | None] = field(default_factory=dict)
    # The scripts and YAML files in a folder, and the digest of a checkpoint's names and shapes.
    listings: dict[Path, list[str]] = field(default_factory=dict)
    checkpoints: dict[Path, str | None] = field(default_factory=dict)
    # How many classes a folder of pictures has.
    classes: dict[Path, int] = field(default_factory=dict)
    # Of an import that only lent values: the definitions that were used, and `digest_of_use`.
    uses: dict[Path, tuple[list[str], str]] = field(default_factory=dict)


def digest_of_use(source: Source, used: list[str]) -> str:
    return digest_of(source.module.text_seen_by(used))


class RecordingReader:
    def __init__(self, files: Files, resolver: ImportResolver, overview: Overview) -> None:
        self._files = files
        self._resolver = resolver
        self._overview = overview
        self.names_that_configure = overview.names_that_configure
        self._operators: dict[str, DefinedOperator | None] = {}
        self._sources: dict[Path, Source | None] = {}
        self.dependencies = Dependencies()
        # Texts that stand in for files while a fix is tried. The files are what is recorded.
        self.drafts: Mapping[Path, Source] = {}

    def source(self, path: Path) -> Source | None:
        if path not in self._sources:
            source = self._sources[path] = self._files.source(path)
            self.dependencies.digests[path] = source.digest if source else None
        return self.drafts.get(path) or self._sources[path]

    def resolve(self, folder: Path, module: str) -> Path | None:
        found = self.dependencies.imports[folder, module] = self._resolver.resolve(folder, module)
        return found

    def _listed(self, folder: Path) -> list[str]:
        return self.dependencies.listings.setdefault(folder, listing(folder))

    def yaml_files(self, folder: Path) -> list[str]:
        return [name for name in self._listed(folder) if not name.endswith(".py")]

    def scripts(self, folder: Path) -> list[str]:
        return [name for name in self._listed(folder) if name.endswith(".py")]

    def classes_in(self, folder: Path) -> int:
        if folder not in self.dependencies.classes:
            self.dependencies.classes[folder] = classes_in(folder)
        return self.dependencies.classes[folder]

    def checkpoint(self, path: Path) -> Checkpoint | None:
        found = self._files.checkpoint(path)
        self.dependencies.checkpoints[path] = _checkpoint_digest(found)
        return found

    def configures(self, path: Path) -> bool:
        answer = self.dependencies.configuring[path] = path in self._overview.configuring
        return answer

    def patches_in_force(self, path: Path) -> tuple[str, ...]:
        answer = self.dependencies.patches[path] = self._overview.patches.get(path, ())
        return answer

    def operator(self, name: str) -> DefinedOperator | None:
        if name not in self._operators:
            found = self._operators[name] = self._files.operators(self._overview.root).find(name)
            self.dependencies.operators[name] = _fingerprint(found)
        return self._operators[name]


def still_holds(
    dependencies: Dependencies, project: Project, digests: dict[Path, str | None]
) -> bool:
    for path, digest in dependencies.digests.items():
        if path not in digests:
            summary = project.files.summary(path)
            digests[path] = summary.digest if summary else None
        if digests[path] != digest and not _is_used_alike(dependencies, project, path):
            return False
    index, resolve = project.index, project.resolver.resolve
    return (
        all((path in index.configuring) == was for path, was in dependencies.configuring.items())
        and all(index.patches.get(path, ()) == was for path, was in dependencies.patches.items())
        and all(listing(folder) == was for folder, was in dependencies.listings.items())
        and all(classes_in(folder) == was for folder, was in dependencies.classes.items())
        and all(
            _checkpoint_digest(project.files.checkpoint(path)) == was
            for path, was in dependencies.checkpoints.items()
        )
        and all(resolve(*query) == found for query, found in dependencies.imports.items())
        and all(
            _fingerprint(project.files.operators(project.root).find(name)) == was
            for name, was in dependencies.operators.items()
        )
    )


def _is_used_alike(dependencies: Dependencies, project: Project, path: Path) -> bool:
    use = dependencies.uses.get(path)
    source = project.files.source(path) if use else None
    return bool(use and source and digest_of_use(source, use[0]) == use[1])


def _checkpoint_digest(checkpoint: Checkpoint | None) -> str | None:
    return checkpoint.digest if checkpoint else None


def _fingerprint(operator: DefinedOperator | None) -> str | None:
    return operator and digest_of(f"{operator.source.path} {operator.definition}")


class RunResult(NamedTuple):
    """`called` holds the functions that the file really calls, as opposed to evaluates alone."""

    findings: list[Finding]
    called: list[Span]
    dependencies: Dependencies

"""An editor's settings, laid over those of the project's files."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, cast

from msls.engine.selection import disabled_codes
from msls.ide.release_doubt import release_doubt
from msls.ide.surveying import EditorProject
from msls.project.environment import configured_python
from msls.project.files import Files
from msls.project.settings import Settings, find_settings_file, load_settings, parse_settings
from msls.project.workspace import Workspace
from msls.text.language import Text, UserError

_EDITOR_NAMES = (
    "mindsporeVersion mode deviceTarget python select ignore exclude baseline language timeout "
    "deviceId host sshConfig remotePython remoteSetup scriptArguments"
).split()
_NO_PROGRAMS: dict[str, Any] = dict.fromkeys(
    ("python", "host", "ssh_config", "remote_python", "remote_setup")
)

_BROKEN_FILE = Text(
    "{problem}. The file's settings are ignored until it is mended.",
    "{problem}。修正之前，该文件中的设置均不生效。",
)
_BROKEN_SETTING = Text(
    "The editor setting `msls.{name}` is ignored: {problem}",
    "已忽略编辑器设置 `msls.{name}`：{problem}",
)
_IN_FILE = Text("{file}: {problem}", "{file}：{problem}")


class Configuration(NamedTuple):
    """`folders` has the `msls` section of each workspace folder; `general` serves other files."""

    general: Mapping[str, object]
    folders: Mapping[Path, Mapping[str, object]]
    trusted: bool


def check_usable(settings: Settings) -> None:
    """Raises UserError for a rule or a Python that does not exist."""
    disabled_codes(settings.select, settings.ignore)
    if settings.python:
        configured_python(settings.python)


class EditorWorkspace(Workspace):
    """One folder. Work goes on without a broken setting; `complain` hears of a file's."""

    project_type = EditorProject

    def __init__(
        self,
        folder: Path | None,
        configuration: Configuration,
        command_line: Mapping[str, Any],
        files: Files,
        complain: Callable[[Text], None],
    ) -> None:
        section = configuration.folders[folder] if folder else configuration.general
        self._trusted = configuration.trusted
        self._complain = complain
        self.broken_settings: list[Text] = []
        self._default_python = section.get("defaultPython")
        overrides = self._parsed(section, folder or Path.cwd())
        super().__init__({**command_line, **overrides}, [folder] if folder else [], files)

    def project_in(self, folder: Path) -> EditorProject:
        return cast(EditorProject, super().project_in(folder))

    @property
    def language(self) -> str | None:
        """That of the folder as a whole, whether or not its other settings are sound."""
        chosen: str | None = self.overrides.get("language")
        with suppress(UserError):
            for folder in self.folders:
                chosen = chosen or load_settings(find_settings_file(folder)).language
        return chosen

    def _parsed(self, section: Mapping[str, object], folder: Path) -> dict[str, Any]:
        overrides = {}
        for name in _EDITOR_NAMES:
            if (value := section.get(name)) in (None, "", [], (), {}):
                continue
            try:
                fields = parse_settings({re.sub("(?=[A-Z])", "-", name).lower(): value}, folder)
                self._usable(Settings(**fields))
                overrides.update(fields)
            except UserError as error:
                self.broken_settings.append(_BROKEN_SETTING.format(name=name, problem=error.text))
        return overrides

    def _usable(self, settings: Settings) -> Settings:
        check_usable(settings if self._trusted else replace(settings, **_NO_PROGRAMS))
        return settings

    def settings_in(self, folder: Path) -> Settings:
        settings = self._settings_in(folder)
        if doubt := release_doubt(settings, folder, "mindspore_version" in self.overrides):
            self._complain(doubt)
        return settings

    def _settings_in(self, folder: Path) -> Settings:
        try:
            settings = self._from_file(find_settings_file(folder))
        except UserError as error:
            self._complain(_BROKEN_FILE.format(problem=error.text))
            settings = Settings().overridden(self.overrides)
        if not self._trusted:
            return replace(settings, **_NO_PROGRAMS)
        if not settings.python and self._default_python and isinstance(self._default_python, str):
            with suppress(UserError, ValueError):
                return replace(settings, python=str(configured_python(self._default_python)))
        return settings

    def _from_file(self, file: Path | None) -> Settings:
        settings = load_settings(file).overridden(self.overrides)
        try:
            return self._usable(settings)
        except UserError as error:
            raise UserError(_IN_FILE.format(file=file or "msls", problem=error.text)) from None

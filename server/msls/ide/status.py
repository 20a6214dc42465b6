"""What is assumed for a file: the release, the mode and the device."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from msls.ide.release_doubt import unknown_release
from msls.ide.session import Session
from msls.knowledge.effects import Mode
from msls.project.environment import Assumption
from msls.project.source import Source
from msls.text.language import Text

# With more scripts than this, no one mode is the file's, and asking each would take long.
_MAX_SCRIPTS = 4


class Status(NamedTuple):
    """The mode is `auto`, and the device None, where neither the settings nor the code decide."""

    uses_mindspore: bool
    assumption: Assumption
    mode: str
    device: str | None
    language: str | None
    doubt: Text | None


def status_of(session: Session, path: Path) -> Status:
    project = session.project_of(path)
    settings, uses_mindspore = project.settings, session.uses_mindspore(path)
    mode, device = settings.mode, settings.device_target
    if uses_mindspore and (mode == "auto" or device is None):
        scripts = project.index.entry_points_reaching(path)
        sources = map(session.files.source, scripts if 0 < len(scripts) <= _MAX_SCRIPTS else [path])
        selected = [_selected(session, source) for source in sources if source]
        modes, devices = {each[0] for each in selected}, {each[1] for each in selected}
        if len(modes) == 1 and Mode.UNKNOWN not in modes:
            mode = modes.pop().value
        device = devices.pop() if len(devices) == 1 else device
    doubt = unknown_release(settings, project.root)
    return Status(uses_mindspore, project.assumption, mode, device, settings.language, doubt)


def _selected(session: Session, script: Source) -> tuple[Mode, str | None]:
    """What holds when the script has run. Leaving the mode alone selects none."""
    analysis = session.analysis_of(script)
    analysis.run_script()
    return analysis.query.selected_mode, analysis.query.device

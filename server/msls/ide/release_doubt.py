"""A release that is set, and that msls has never heard of, is likely a slip."""

from __future__ import annotations

from pathlib import Path

from msls.knowledge.release import MEASURED, NEWEST, Release, label_of, parse_release
from msls.project.environment import find_installation
from msls.project.hosts import find_host_copy
from msls.project.settings import Settings
from msls.text.language import Text

# The last minor release of each finished series.
_LAST_MINOR = {0: 7, 1: 10}

_UNKNOWN = Text(
    "MindSpore {label} is no release that msls knows, so the code is checked as for {nearest}.",
    "msls 不认识 MindSpore {label} 这个版本，因此按 {nearest} 检查代码。",
)
_PERHAPS = Text("{doubt} Did you mean {near}?", "{doubt}是不是想写 {near}？")
_WHERE = Text("{doubt} It is set in {place}.", "{doubt}该版本由 {place} 指定。")
_IN_EDITOR = Text("`msls.mindsporeVersion`", "`msls.mindsporeVersion`")
_IN_PROJECT = Text("the project's `mindspore-version`", "项目设置 `mindspore-version`")


class Doubt(Text):
    """Of a setting that is followed all the same."""


def release_doubt(settings: Settings, folder: Path, is_of_the_editor: bool) -> Doubt | None:
    doubt = unknown_release(settings, folder)
    place = _IN_EDITOR if is_of_the_editor else _IN_PROJECT
    return doubt and Doubt(*_WHERE.format(doubt=doubt, place=place))


def unknown_release(settings: Settings, folder: Path) -> Text | None:
    release = parse_release(settings.mindspore_version or "")
    if release is None or _exists(release):
        return None
    real = (find_host_copy(settings), find_installation(settings, folder))
    if any(each and each.release.version == release.version for each in real):
        return None
    doubt = _UNKNOWN.format(label=release.label, nearest=label_of(release.neighbours[0]))
    digits = label_of(release.version).replace(".", "")
    near = [label_of(v) for v in MEASURED if digits.rstrip("0") == f"{v[0]}{v[1]}".rstrip("0")]
    return _PERHAPS.format(doubt=doubt, near=near[-1]) if near else doubt


def _exists(release: Release) -> bool:
    major, minor = release.version
    return release.version <= NEWEST and minor <= _LAST_MINOR.get(major, minor)

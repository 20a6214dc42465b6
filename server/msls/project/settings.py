"""Settings: their names and values, and the files that hold them."""

from __future__ import annotations

import difflib
import os
import re
import shlex
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from msls.knowledge.behaviours import DEVICE_TARGETS
from msls.knowledge.release import parse_release
from msls.text.language import LANGUAGES, Text, UserError

MODES = ("auto", "graph", "pynative")
FORMATS = ("text", "concise", "json", "sarif", "github")

# A pyproject.toml is parsed, and so can be broken for msls, only if it may hold msls's table.
_MSLS_KEY = re.compile(
    rb"""(?m)tool["']?\s*\.\s*["']?msls|(?:^|[{,])\s*["']?msls["']?\s*(?:\.|=(?!=))"""
)

_IN_FILE = Text("{where}: {problem}", "{where}：{problem}")
_UNKNOWN = Text("unknown setting `{name}`", "未知的设置 `{name}`")
_PERHAPS = Text("{problem}; did you mean `{near}`?", "{problem}；是不是想写 `{near}`？")
_BAD_VALUE = Text(
    "`{name}` must be {need}, not {value!r}", "`{name}` 必须是{need}，不能是 {value!r}"
)
_NO_TABLE = Text("`tool.msls` must be a table", "`tool.msls` 必须是一个表")
_TWO_TABLES = Text(
    "settings stand both at the top and in `[tool.msls]`; keep them in one place",
    "顶层和 `[tool.msls]` 中都有设置；请只保留一处",
)
_UNREADABLE = Text("cannot be read: {reason}", "无法读取：{reason}")
_NOT_UTF8 = Text(
    "TOML must be UTF-8, not UTF-16 or GBK; save the file as UTF-8",
    "TOML 必须是 UTF-8 编码，不能是 UTF-16 或 GBK；请另存为 UTF-8",
)


@dataclass(frozen=True)
class Settings:
    mindspore_version: str | None = None
    mode: str = "auto"
    device_target: str | None = None
    python: str | None = None
    select: tuple[str, ...] = ("ALL",)
    ignore: tuple[str, ...] = ()
    # Absolute where the pattern has a slash; else it is matched against each name.
    exclude: tuple[str, ...] = ()
    baseline: str | None = None
    language: str | None = None
    format: str = "text"
    fix: bool = False
    unsafe_fixes: bool = False
    no_cache: bool = False
    jobs: int | None = None
    timeout: float | None = None
    device_id: int | None = None
    host: str | None = None
    ssh_config: str | None = None
    remote_python: str | None = None
    remote_setup: str | None = None
    # Each script's absolute path, and its arguments.
    script_arguments: tuple[tuple[str, tuple[str, ...]], ...] = ()
    # The user's own consent, so no settings file can give it.
    allow_unprotected: bool = False
    # For one command, and so no settings file can give it either.
    upgrade_from: str | None = None

    def arguments_of(self, script: Path) -> tuple[str, ...]:
        real = os.path.realpath(script)
        given = (words for path, words in self.script_arguments if os.path.realpath(path) == real)
        return next(given, ())

    def overridden(self, overrides: Mapping[str, Any]) -> Settings:
        """As in Ruff, a new `select` starts afresh, while `ignore` adds to the old."""
        changes = dict(overrides)
        kept = () if "select" in changes else self.ignore
        changes["ignore"] = (*kept, *changes.get("ignore", ()))
        changes["script_arguments"] = (*changes.get("script_arguments", ()), *self.script_arguments)
        return replace(self, **changes)


class _WrongValueError(Exception):
    def __init__(self, need: Text) -> None:
        self.need = need


def _one_of(choices: tuple[str, ...]) -> Callable[[object, Path], str]:
    def parse(value: object, _: Path) -> str:
        for choice in choices:
            if isinstance(value, str) and value.lower().replace("_", "-") == choice.lower():
                return choice
        raise _WrongValueError(
            Text("one of {names}", " {names} 之一").format(names=", ".join(choices))
        )

    return parse


def _release(value: object, _: Path) -> str:
    release = parse_release(value) if isinstance(value, str) else None
    if release is None:
        raise _WrongValueError(
            Text('a release such as "2.7" or "2.3.1"', '类似 "2.7" 或 "2.3.1" 的版本号')
        )
    return release.label


def _program(value: object, folder: Path) -> str:
    """A path is relative to the settings file; a bare name is looked up on PATH."""
    if not isinstance(value, str) or not value or "\0" in value:
        raise _WrongValueError(Text("a path", "路径"))
    is_name = os.path.basename(value) == value and not os.path.isdir(folder / value)
    return value if is_name else os.path.abspath(folder / os.path.expanduser(value))


def _names(value: object, _: Path) -> tuple[str, ...]:
    items = [value] if isinstance(value, str) else value
    if not isinstance(items, (list, tuple)) or not all(isinstance(item, str) for item in items):
        raise _WrongValueError(Text("a list of strings", "字符串列表"))
    return tuple(name.strip() for item in items for name in item.split(",") if name.strip())


def _selection(value: object, folder: Path) -> tuple[str, ...]:
    """An empty one, as from an unset shell variable, would pass any code."""
    if names := _names(value, folder):
        return names
    raise _WrongValueError(Text("at least one rule", "至少一条规则"))


def _patterns(value: object, folder: Path) -> tuple[str, ...]:
    patterns = (pattern.replace(os.sep, "/").rstrip("/") for pattern in _names(value, folder))
    return tuple(Path(os.path.abspath(folder / p)).as_posix() if "/" in p else p for p in patterns)


def _switch(value: object, _: Path) -> bool:
    if not isinstance(value, bool):
        raise _WrongValueError(Text("true or false", " true 或 false"))
    return value


def _index(value: object, _: Path) -> int:
    if not re.fullmatch(r"[0-9]{1,6}", str(value)):
        raise _WrongValueError(Text("a whole number", "非负整数"))
    return int(str(value))


def _count(value: object, _: Path) -> int:
    if not re.fullmatch(r"[1-9][0-9]{0,5}", str(value)):
        raise _WrongValueError(Text("a positive whole number", "正整数"))
    return int(str(value))


def _seconds(value: object, _: Path) -> float:
    if not re.fullmatch(r"[0-9]{1,6}(\.[0-9]+)?", str(value)) or not float(str(value)):
        raise _WrongValueError(Text("a positive number of seconds", "正的秒数"))
    return float(str(value))


def _text(value: object, _: Path) -> str:
    if not isinstance(value, str) or not value or "\0" in value:
        raise _WrongValueError(Text("a string that is not empty", "非空字符串"))
    return value


def _path(value: object, folder: Path) -> str:
    return os.path.abspath(folder / os.path.expanduser(_text(value, folder)))


def _portable_path(value: object, folder: Path) -> str:
    """For a file of the repository, whose setting may have been written on Windows."""
    return _path(_text(value, folder).replace("\\", "/"), folder)


def _script_arguments(value: object, folder: Path) -> tuple[tuple[str, tuple[str, ...]], ...]:
    need = Text(
        'a table such as { "train.py" = "--epochs 300" }',
        '类似 { "train.py" = "--epochs 300" } 的表',
    )
    if not isinstance(value, Mapping):
        raise _WrongValueError(need)
    found = []
    for script, given in value.items():
        try:
            words = shlex.split(given) if isinstance(given, str) else given
        except ValueError:
            raise _WrongValueError(need) from None
        if not isinstance(words, list) or not all(type(word) in (str, int) for word in words):
            raise _WrongValueError(need)
        found.append((_path(script, folder), tuple(map(str, words))))
    return tuple(found)


_PARSERS: dict[str, Callable[[object, Path], object]] = {
    "mindspore-version": _release,
    "mode": _one_of(MODES),
    "device-target": _one_of(DEVICE_TARGETS),
    "python": _program,
    "select": _selection,
    "ignore": _names,
    "exclude": _patterns,
    "baseline": _portable_path,
    "language": _one_of(LANGUAGES),
    "format": _one_of(FORMATS),
    "fix": _switch,
    "unsafe-fixes": _switch,
    "no-cache": _switch,
    "jobs": _count,
    "timeout": _seconds,
    "device-id": _index,
    "host": _text,
    "ssh-config": _path,
    "remote-python": _text,
    "remote-setup": _text,
    "script-arguments": _script_arguments,
}
SETTING_NAMES = tuple(_PARSERS)


def parse_settings(table: Mapping[str, object], folder: Path) -> dict[str, Any]:
    """Check settings as users write them, and give them as fields of `Settings`."""
    fields = {}
    for name, value in table.items():
        if name not in _PARSERS:
            problem = _UNKNOWN.format(name=name)
            for near in difflib.get_close_matches(name, SETTING_NAMES, 1):
                problem = _PERHAPS.format(problem=problem, near=near)
            raise UserError(problem)
        try:
            fields[name.replace("-", "_")] = _PARSERS[name](value, folder)
        except _WrongValueError as error:
            raise UserError(_BAD_VALUE.format(name=name, need=error.need, value=value)) from None
    return fields


def settings_file_in(folder: Path) -> Path | None:
    own, shared = folder / "msls.toml", folder / "pyproject.toml"
    if os.path.isfile(own):
        return own
    try:
        data = shared.read_bytes() if os.path.isfile(shared) else b""
    except OSError:
        return None
    # Without its zero bytes, the ASCII of UTF-16 is ASCII too.
    mentions_msls = _MSLS_KEY.search(data.replace(b"\0", b""))
    return shared if mentions_msls and _table_in(shared) is not None else None


def find_settings_file(folder: Path) -> Path | None:
    return next(filter(None, map(settings_file_in, (folder, *folder.parents))), None)


def load_settings(path: Path | None) -> Settings:
    if path is None:
        return Settings()
    table = _table_in(path) or {}
    try:
        return Settings(**parse_settings(table, path.parent))
    except UserError as error:
        raise UserError(_IN_FILE.format(where=path, problem=error.text)) from None


def _utf8(data: bytes) -> str:
    # UTF-16 without a BOM may pass for UTF-8.
    if b"\0" in data:
        raise UnicodeError
    return data.decode("utf-8-sig")


def _table_in(path: Path) -> dict[str, Any] | None:
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        import tomli as tomllib
    try:
        # As a float, `mindspore-version = 2.10` would be 2.1.
        document = tomllib.loads(_utf8(path.read_bytes()), parse_float=str)
    except (OSError, ValueError, RecursionError) as error:
        reason = _NOT_UTF8 if isinstance(error, UnicodeError) else error
        raise UserError(
            _IN_FILE.format(where=path, problem=_UNREADABLE.format(reason=reason))
        ) from None
    tools = document.get("tool")
    table = tools.get("msls") if isinstance(tools, dict) else None
    if table is not None and not isinstance(table, dict):
        raise UserError(_IN_FILE.format(where=path, problem=_NO_TABLE))
    if path.name != "msls.toml":
        return table
    if table is not None and len(document) > 1:
        raise UserError(_IN_FILE.format(where=path, problem=_TWO_TABLES))
    return document if table is None else table

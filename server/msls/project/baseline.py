"""The baseline file: findings that a project has chosen to live with."""

from __future__ import annotations

import json
import os
import re
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from msls.project.discovery import SUFFIXES, normalised
from msls.project.writing import write_atomically
from msls.text.decoding import decode_text
from msls.text.language import Text, UserError

VERSION = 1
_SEVERITIES = ("error", "warning", "information")
_CONFLICT = re.compile(r"(?m)^<{7} ")

_UNUSABLE = Text("the baseline `{path}` {problem}", "基线文件 `{path}` {problem}")
_MISSING = Text("does not exist; ", "不存在；").ending(
    terminal=Text("--write-baseline records one", "可用 --write-baseline 生成"),
    editor=Text(
        "record one in a terminal with `msls --check --write-baseline FILE`",
        "可在终端中用 `msls --check --write-baseline FILE` 生成",
    ),
)
_UNREADABLE = Text("cannot be read: {reason}", "无法读取：{reason}")
_UNWRITABLE = Text("cannot be written: {reason}", "无法写入：{reason}")
_NOT_A_FILE = Text("is not a regular file", "不是普通文件")
_IS_SOURCE = Text(
    "is named like source code or settings; give a name such as msls-baseline.json",
    "的名字像源码或设置文件；请改用 msls-baseline.json 之类的名字",
)
_OTHER_VERSION = Text(
    "has version {found}, and this msls reads version {known}; update msls, or record it again",
    "的版本是 {found}，而当前的 msls 只能读取版本 {known}；请升级 msls 或重新生成",
)
_DAMAGED = Text("is damaged: {reason}", "已损坏：{reason}")
_EMPTY = Text("it is empty", "文件为空")
_UNMERGED = Text("it has an unresolved merge conflict", "其中有未解决的合并冲突")
_NOT_JSON = Text("it is not valid JSON ({error})", "不是有效的 JSON（{error}）")
_NO_VERSION = Text("it has no `version`", "缺少 `version`")
_NO_FILES = Text(
    "`files` must give a list of entries for each file", "`files` 必须为每个文件给出条目列表"
)
_BAD_ENTRY = Text(
    "entry {number} of `{name}` has no valid `{field}`",
    "`{name}` 的第 {number} 个条目缺少有效的 `{field}`",
)


class Entry(NamedTuple):
    """A finding, without anything that an edit elsewhere, or the language, would change.

    `scope` names the classes and functions around it, `line` is the code of its first line, and
    `statement` is a digest of its whole statement.
    """

    scope: str
    code: str
    line: str
    severity: str
    statement: str


class Baseline:
    """`files` has the entries of each file, by its path from the baseline's own folder."""

    def __init__(self, path: Path, files: Mapping[str, Sequence[Entry]]) -> None:
        self.path = normalised(path)
        self._files = {_comparable(name): (name, entries) for name, entries in files.items()}

    def entries_of(self, path: Path) -> Sequence[Entry]:
        return self._files.get(_comparable(self._name_of(path)), ("", ()))[1]

    def updated(self, checked: Mapping[Path, Sequence[Entry]]) -> Baseline:
        """Other files keep their entries for as long as they exist."""
        kept = {
            name: entries
            for name, entries in self._files.values()
            if os.path.exists(self.path.parent / name)
        }
        fresh = {self._name_of(path): entries for path, entries in checked.items()}
        return Baseline(self.path, {**kept, **fresh})

    def _name_of(self, path: Path) -> str:
        try:
            return os.path.relpath(path, self.path.parent).replace("\\", "/")
        except ValueError:  # on another drive
            return path.as_posix()

    def write(self) -> None:
        """Raises UserError."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            data = self._text().encode("utf-8", "backslashreplace")
            write_atomically(self.path, data, durable=True)
        except OSError as error:
            raise _unusable(self.path, _UNWRITABLE.format(reason=error.strerror)) from None

    def _text(self) -> str:
        """One line for each entry, so that a diff shows just the findings that came and went."""
        blocks = []
        for name, entries in sorted(self._files.values()):
            if lines := ",\n".join(f"      {_json(entry._asdict())}" for entry in sorted(entries)):
                blocks.append(f"\n    {_json(name)}: [\n{lines}\n    ]")
        return f'{{\n  "version": {VERSION},\n  "files": {{{",".join(blocks)}\n  }}\n}}\n'


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _comparable(name: str) -> str:
    """One baseline serves Linux, Windows, and macOS, which may decompose accents."""
    return os.path.normcase(os.path.normpath(unicodedata.normalize("NFC", name)))


def _unusable(path: Path, problem: Text) -> UserError:
    return UserError(_UNUSABLE.format(path=path, problem=problem))


def check_replaceable(path: Path) -> None:
    """Raises UserError. `--write-baseline train.py` is a slip, and must not cost the script."""
    if os.path.exists(path) and not os.path.isfile(path):
        raise _unusable(path, _NOT_A_FILE)
    if normalised(path).suffix.lower() in (*SUFFIXES, ".toml"):
        raise _unusable(path, _IS_SOURCE)


def read_baseline(path: Path) -> Baseline:
    """Raises UserError."""
    if not os.path.isfile(path):
        raise _unusable(path, _NOT_A_FILE if os.path.exists(path) else _MISSING)
    try:
        return Baseline(path, _parsed(decode_text(path.read_bytes()).text))
    except OSError as error:
        raise _unusable(path, _UNREADABLE.format(reason=error.strerror)) from None
    except UserError as error:
        raise _unusable(path, error.text) from None


def _damaged(reason: Text) -> UserError:
    return UserError(_DAMAGED.format(reason=reason))


def _parsed(text: str) -> dict[str, list[Entry]]:
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        reason = _UNMERGED if _CONFLICT.search(text) else _NOT_JSON.format(error=error)
        raise _damaged(reason if text.strip() else _EMPTY) from None
    if not isinstance(document, dict) or "version" not in document:
        raise _damaged(_NO_VERSION)
    if document["version"] != VERSION:
        raise UserError(_OTHER_VERSION.format(found=_json(document["version"]), known=VERSION))
    files = document.get("files")
    if not isinstance(files, dict) or not all(isinstance(each, list) for each in files.values()):
        raise _damaged(_NO_FILES)
    return {
        name.replace("\\", "/"): [_entry(item, name, n) for n, item in enumerate(items, 1)]
        for name, items in files.items()
    }


def _entry(item: object, name: str, number: int) -> Entry:
    fields = item if isinstance(item, dict) else {}
    for field in Entry._fields:
        value = fields.get(field)
        if not isinstance(value, str) or (field == "severity" and value not in _SEVERITIES):
            raise _damaged(_BAD_ENTRY.format(number=number, name=name, field=field))
    return Entry(*(fields[field] for field in Entry._fields))

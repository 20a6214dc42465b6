"""The files that a run needs: what to send, and what the runner takes from the disk itself."""

from __future__ import annotations

import base64
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from msls.project.discovery import normalised
from msls.project.source import Source
from msls.project.workspace import Project
from msls.text.language import Text

# Beyond these, a local mirror links the largest files. A Cell seldom reads any data.
_COPIED_FOR_A_SCRIPT = 1 << 30
_COPIED_FOR_A_CELL = 32 << 20
_COPIED_ENTRIES = 20_000
_MAX_SENT_BYTES = 64 << 20
_MAX_SENT_FILES = 5000
_STRING = re.compile(r"""(["'])([^"'\r\n\0]{1,200})\1""")

_NOT_SENT = Text(
    f"`{{path}}` was not sent to the host: the limit is {_MAX_SENT_BYTES >> 20} MB "
    f"in {_MAX_SENT_FILES} files.",
    f"`{{path}}` 未发送到主机：上限为 {_MAX_SENT_BYTES >> 20} MB、{_MAX_SENT_FILES} 个文件。",
)


class Bundle(NamedTuple):
    """`files` is for the runner's mirror. `code` is the file and all that it imports."""

    files: dict[str, Any]
    code: dict[Path, Source]
    notes: list[Text]


def bundle_for(project: Project, path: Path, is_script: bool, is_remote: bool) -> Bundle:
    code = _imported(project, path)
    named = list(dict.fromkeys(p for source in code.values() for p in _named(source, path.parent)))
    root = project.root
    unsaved = {} if is_remote else project.files.buffers
    sources = {**{p: source for p, source in unsaved.items() if root in p.parents}, **code}
    sent = {p: _encoded(source) for p, source in sources.items()}
    notes: list[Text] = []
    if is_remote:
        notes = _add_data(sent, [p for p in named if root in p.parents], project)
    outside = [p for p in named if root not in p.parents and p not in (root, *root.parents)]
    files = {
        "sent": {p.as_posix(): base64.b64encode(data).decode() for p, data in sent.items()},
        "executable": [p.as_posix() for p in sent if os.name == "posix" and os.access(p, os.X_OK)],
        "local": [] if is_remote else [p.as_posix() for p in (root, *outside)],
        "copied_bytes": _COPIED_FOR_A_SCRIPT if is_script else _COPIED_FOR_A_CELL,
        "copied_entries": _COPIED_ENTRIES if is_script else _COPIED_ENTRIES // 20,
    }
    return Bundle(files, code, notes)


def _encoded(source: Source) -> bytes:
    """An editor's text has lost its encoding, which a `coding` comment may still name."""
    head = "".join(source.text.splitlines(keepends=True)[:2])
    declared = re.search(r"(?m)^[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+)", head)
    try:
        return source.text.encode(declared[1] if declared else "utf-8", "backslashreplace")
    except (LookupError, UnicodeError):
        return source.text.encode("utf-8", "backslashreplace")


def _imported(project: Project, path: Path) -> dict[Path, Source]:
    found: dict[Path, Source] = {}
    pending = [path]
    while pending:
        current = pending.pop()
        summary = None if current in found else project.files.summary(current)
        if summary is None:
            continue
        source = found[current] = project.files.read(current)
        # A string may name a module for `import_module`.
        strings = [m[2] for m in _STRING.finditer(source.text)] if "import_" in source.text else []
        for name in (*summary.outline.imports, *(s for s in strings if re.fullmatch(r"[\w.]+", s))):
            module = project.resolver.resolve(current.parent, name)
            if module is not None and module.suffix == ".py":
                pending.append(module)
        pending += _packages_above(project, current)
    return found


def _packages_above(project: Project, path: Path) -> list[Path]:
    folders = (path.parent, path.parent.parent)
    return [folder / "__init__.py" for folder in folders if project.resolver.is_package(folder)]


def _named(source: Source, working: Path) -> Iterator[Path]:
    """What exists at a relative path that a string gives, or at its start, up to a field."""
    for text in dict.fromkeys(match[2] for match in _STRING.finditer(source.text)):
        fixed, *rest = re.split(r"[{*%]", text.partition(":")[0], maxsplit=1)
        name = os.path.dirname(fixed) if rest else fixed
        if not name.strip("./") or os.path.isabs(name):
            continue
        for folder in dict.fromkeys((working, source.path.parent)):
            if os.path.exists(folder / name):
                yield Path(os.path.normpath(folder / name))


def _add_data(sent: dict[Path, bytes], named: list[Path], project: Project) -> list[Text]:
    notes = []
    room = _MAX_SENT_BYTES
    for path in sorted(named, key=os.path.isdir):
        contents: dict[Path, bytes] = {}
        left = room
        for file in _files_at(path):
            buffer = project.files.buffers.get(normalised(file))
            try:
                left -= 0 if file in sent else os.path.getsize(file)
                if left < 0 or len(sent) + len(contents) >= _MAX_SENT_FILES:
                    notes.append(_NOT_SENT.format(path=path.relative_to(project.root)))
                    break
                if file not in sent:
                    contents[file] = _encoded(buffer) if buffer else file.read_bytes()
            except OSError:
                continue
        else:
            sent.update(contents)
            room = left
    return notes


def _files_at(path: Path) -> Iterator[Path]:
    if os.path.isfile(path):
        yield path
    for parent, folders, names in os.walk(path):
        folders[:] = [name for name in folders if name[0] != "." and name != "__pycache__"]
        files = (Path(parent, name) for name in names if name[0] != ".")
        yield from filter(os.path.isfile, files)

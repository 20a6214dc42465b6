"""The files that a run needs: what to send, and what the runner takes from the disk itself."""

from __future__ import annotations

import base64
import os
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from msls.project.discovery import normalised
from msls.project.source import Source
from msls.project.workspace import Project
from msls.text.language import Text
from msls.verify.planning import named_files
from msls.verify.planning.protection import Protection
from msls.verify.planning.runnable import runnable_text

_MAX_SENT_BYTES = 64 << 20
_MAX_SENT_FILES = 5000
_MAX_FOLLOWED = 500
_PROCESSORS = {b"\x3e\0": "x86_64", b"\xb7\0": "aarch64"}

_NOT_SENT = Text(
    f"`{{path}}` was not sent to the host: the limit is {_MAX_SENT_BYTES >> 20} MB "
    f"in {_MAX_SENT_FILES} files.",
    f"`{{path}}` 未发送到主机：上限为 {_MAX_SENT_BYTES >> 20} MB、{_MAX_SENT_FILES} 个文件。",
)


class Bundle(NamedTuple):
    """`files` is for the runner's mirror. `code` is the file and all that it imports.

    `binaries` are the libraries that are sent, each with the processor that it was built for.
    """

    files: dict[str, Any]
    code: dict[Path, Source]
    notes: list[Text]
    protection: Protection
    binaries: dict[Path, str]


def bundle_for(
    project: Project,
    path: Path,
    is_script: bool,
    is_remote: bool,
    arguments: Sequence[str] = (),
    scripts: Sequence[Path] = (),
) -> Bundle:
    """`scripts` are run beside the file, to make the arguments of its Cell."""
    code = _imported(project, path)
    for script in scripts:
        code.update(_imported(project, script))
    root = project.root
    named = _named(project, code, path.parent, arguments, is_remote)
    for folder in {script.parent for script in scripts} - {path.parent}:
        named += _named(project, code, folder, (), is_remote)
    unsaved = {} if is_remote else project.files.buffers
    # An open notebook stays a notebook, unless it is what runs.
    unsaved = {p: source for p, source in unsaved.items() if root in p.parents and not source.cells}
    sent = {p: _encoded(source) for p, source in {**unsaved, **code}.items()}
    inside = [p for p in named if root in p.parents]
    notes = _add_data(sent, inside, project) if is_remote else []
    outside = [
        p for p in (*named, *code) if root not in p.parents and p not in (root, *root.parents)
    ]
    protection = Protection(root, {p: runnable_text(each) for p, each in code.items()}, is_script)
    files = {
        "sent": {p.as_posix(): base64.b64encode(data).decode() for p, data in sent.items()},
        "executable": [p.as_posix() for p in sent if os.name == "posix" and os.access(p, os.X_OK)],
        "folders": [p.as_posix() for p in inside if is_remote and _is_empty_folder(p)],
        "is_local": not is_remote,
        "folder": path.parent.as_posix(),
        **protection.request(outside, project.settings.allow_unprotected),
    }
    binaries = {
        p: _PROCESSORS[data[18:20]]
        for p, data in sent.items()
        if data.startswith(b"\x7fELF") and data[18:20] in _PROCESSORS
    }
    return Bundle(files, code, notes, protection, binaries)


def _is_empty_folder(path: Path) -> bool:
    return os.path.isdir(path) and next(_files_at(path), None) is None


def _encoded(source: Source) -> bytes:
    """An editor's text has lost its encoding, which a `coding` comment may still name."""
    text = runnable_text(source)
    head = "".join(text.splitlines(keepends=True)[:2])
    declared = re.search(r"(?m)^[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+)", head)
    try:
        return text.encode(declared[1] if declared else "utf-8", "backslashreplace")
    except (LookupError, UnicodeError):
        return text.encode("utf-8", "backslashreplace")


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
        text = source.text if "import_" in source.text else ""
        strings = [match[2] for match in named_files.STRING.finditer(text)]
        for name in (*summary.outline.imports, *(s for s in strings if re.fullmatch(r"[\w.]+", s))):
            module = project.resolver.resolve(current.parent, name)
            if module is not None and module.suffix == ".py":
                pending.append(module)
        pending += _packages_above(project, current)
    return found


def _packages_above(project: Project, path: Path) -> list[Path]:
    folders = (path.parent, path.parent.parent)
    return [folder / "__init__.py" for folder in folders if project.resolver.is_package(folder)]


def _named(
    project: Project,
    code: dict[Path, Source],
    working: Path,
    arguments: Sequence[str],
    is_remote: bool,
) -> list[Path]:
    root = project.root
    found = list(named_files.in_arguments(arguments, working, root))
    for path, source in code.items():
        found += named_files.in_code(source.text, (working, path.parent))
        if is_remote and (summary := project.files.summary(path)):
            tops = (working, root, root / "src")
            found += named_files.compiled_modules(summary.outline.imports, path.parent, tops)
    known = dict.fromkeys(found)
    pending = list(known)
    for _ in range(_MAX_FOLLOWED):
        if not pending:
            break
        path = pending.pop(0)
        more = list(named_files.in_file(path, (working, root)))
        if is_remote and os.path.isdir(path):
            # As for a folder of configurations, of which the code picks one.
            for file in islice(_files_at(path), _MAX_FOLLOWED):
                if file.suffix != ".json":
                    more += named_files.in_file(file, (working, root))
        pending += [each for each in dict.fromkeys(more) if each not in known]
        known.update(dict.fromkeys(more))
    return list(known)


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

"""The files that code, its arguments and its configuration name, other than Python modules."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

STRING = re.compile(r"""(["'])([^"'\r\n\0]{1,200})\1""")
_YAML_VALUE = re.compile(r"(?m)(?:[:-] +|[\[,] *)([^\s\"'#\[\]{},\0][^\r\n#\[\],\0]{0,200})")
_INCLUDE = re.compile(r'(?m)^\s*#\s*include\s*["<]([^">\0\n]+)[">]')
_CONFIGURATIONS = (".yaml", ".yml", ".json")
_NATIVE_SOURCES = (".c", ".cc", ".cpp", ".cxx", ".cu", ".h", ".hpp", ".cuh", ".inc")
# A larger file is data, such as annotations, and not a configuration.
_MAX_READ = 256 << 10
_MAX_NAMES = 2000


def in_code(text: str, folders: Sequence[Path]) -> Iterator[Path]:
    names = [match[2] for match in STRING.finditer(text)]
    # As in `here + "/kernels/add.so"`.
    return _existing((name.removeprefix("/") for name in names), folders)


def in_arguments(arguments: Iterable[str], working: Path, root: Path) -> Iterator[Path]:
    """An absolute path into the project counts, as the runner leads it to the mirror."""
    names = [part for each in arguments for part in (each, *re.split("[=,]", each))]
    top = root.as_posix() + "/"
    yield from _existing((name[len(top) :] for name in names if name.startswith(top)), [root])
    yield from _existing(names, (working, root))


def in_file(path: Path, folders: Sequence[Path]) -> Iterator[Path]:
    """What a configuration names, and what C++ includes."""
    text = ""
    with suppress(OSError):
        is_read = path.suffix in (*_CONFIGURATIONS, *_NATIVE_SOURCES) and path.is_file()
        if is_read and path.stat().st_size <= _MAX_READ:
            text = path.read_text("utf-8", "replace")
    if path.suffix in _NATIVE_SOURCES:
        beside = (path.parent, path.parent / "include", path.parent.parent / "include")
        return _existing(_INCLUDE.findall(text), (*beside, *folders))
    names = [match[2] for match in STRING.finditer(text)]
    if path.suffix != ".json":
        names += [value.rstrip(" \t}") for value in _YAML_VALUE.findall(text)]
    return _existing(names[:_MAX_NAMES], (*folders, path.parent))


def compiled_modules(names: Iterable[str], folder: Path, tops: Sequence[Path]) -> Iterator[Path]:
    """The extension modules among the imports of a file in `folder`."""
    for name in names:
        bare = name.lstrip(".")
        dots = len(name) - len(bare)
        for top in [folder.joinpath(*[".."] * (dots - 1))] if dots else (folder, *tops):
            stem = glob.escape(os.path.normpath(top.joinpath(*bare.split("."))))
            if bare:
                yield from map(Path, (*glob.glob(f"{stem}.so"), *glob.glob(f"{stem}.*.so")))


def _existing(names: Iterable[str], folders: Sequence[Path]) -> Iterator[Path]:
    """What exists at each relative path, or at its start, up to a field."""
    for text in dict.fromkeys(names):
        fixed, *rest = re.split(r"[{*%]", text.partition(":")[0], maxsplit=1)
        name = os.path.dirname(fixed) if rest else fixed
        if not name.strip("./") or os.path.isabs(name):
            continue
        for folder in dict.fromkeys(folders):
            if os.path.exists(folder / name):
                yield Path(os.path.normpath(folder / name))

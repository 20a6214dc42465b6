"""Which file an import names. The answer depends on the importing file alone."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from msls.knowledge.libraries import NEVER_IN_PROJECT

_IMPORT = re.compile(
    r"(?:^|[;:])[ \t]*(?:import[ \t]+(?P<modules>[^\r\n#;]+)"
    r"|from[ \t]+(?P<module>[.\w]+)[ \t]+import[ \t]*(?P<names>\([^)]*\)|(?:\\\r?\n|[^\r\n#;])*))",
    re.MULTILINE,
)
_FIRST_WORDS = re.compile(r"(?:^|[,(])[\s\\]*([\w.]+)")
_MAIN_GUARD = re.compile(r"^if\b.*__name__.*__main__|^if\b.*__main__.*__name__", re.MULTILINE)
_TOP_LEVEL_CALL = re.compile(r"^(?!def |class |@|#|from |import )\S.*\w\(", re.MULTILINE)
_CONFIGURATION = re.compile(
    r"^(?:[\w.]*set_(?:context|device)\(|[\w.]*environ\W.*MS_(?:DEV_)?JIT|@[\w.]*bprop_getters)",
    re.MULTILINE,
)


class Outline(NamedTuple):
    """What a quick scan says of a file. It may name too many imports, as from a docstring."""

    imports: list[str]
    has_main_guard: bool
    has_top_level_call: bool
    configures_mindspore: bool

    @property
    def imports_mindspore(self) -> bool:
        return any(name.partition(".")[0] == "mindspore" for name in self.imports)


def outline_of(text: str) -> Outline:
    text = re.sub(r"\r(?!\n)", "\n", text)
    imports = []
    for match in _IMPORT.finditer(text):
        if match["modules"]:
            imports += _FIRST_WORDS.findall(match["modules"])
            continue
        module = match["module"]
        imports.append(module)
        for name in _FIRST_WORDS.findall(re.sub(r"#.*", "", match["names"])):
            imports.append(submodule_name(module, name))
    return Outline(
        sorted(set(imports)),
        bool("__main__" in text and _MAIN_GUARD.search(text)),
        bool(_TOP_LEVEL_CALL.search(text)),
        bool(_CONFIGURATION.search(text)),
    )


def submodule_name(module: str, name: str) -> str:
    return module + name if module.endswith(".") else f"{module}.{name}"


class ImportResolver:
    """`entries` lists a folder: the name of each Python file, and of each folder with a slash."""

    def __init__(self, root: Path, entries: Callable[[Path], frozenset[str]]) -> None:
        self._root = root
        self._entries = entries
        self._resolved: dict[tuple[Path, str], Path | None] = {}

    def is_package(self, folder: Path) -> bool:
        return "__init__.py" in self._entries(folder)

    def resolve(self, folder: Path, module: str) -> Path | None:
        """The file, or the folder of a namespace package, that `module` names from `folder`."""
        key = (folder, module)
        if key not in self._resolved:
            self._resolved[key] = self._resolve(folder, module)
        return self._resolved[key]

    def _resolve(self, folder: Path, module: str) -> Path | None:
        if not module.strip("."):
            for _ in module[1:]:
                folder = folder.parent
            return folder / "__init__.py" if self.is_package(folder) else folder
        parent, _, name = module.rpartition(".")
        if not parent.strip(".") and module.startswith("."):
            parent += "."
        if not parent:
            return self._top_level(folder, name)
        package = self.resolve(folder, parent)
        if package is None or (package.suffix == ".py" and package.name != "__init__.py"):
            return None
        return self._child(package.parent if package.name == "__init__.py" else package, name)

    def _top_level(self, folder: Path, name: str) -> Path | None:
        if name in NEVER_IN_PROJECT:
            return None
        found = [path for base in self._search_path(folder) if (path := self._child(base, name))]
        return next((path for path in found if path.suffix == ".py"), found[0] if found else None)

    def _child(self, folder: Path, name: str) -> Path | None:
        entries = self._entries(folder)
        if f"{name}/" in entries and self.is_package(folder / name):
            return folder / name / "__init__.py"
        if f"{name}.py" in entries:
            return folder / f"{name}.py"
        return folder / name if f"{name}/" in entries else None

    def _search_path(self, folder: Path) -> Iterator[Path]:
        """Where `sys.path` may point: any folder above the importer that is no package."""
        above = [folder, *folder.parents]
        outside = next((n for n, f in enumerate(above) if not self.is_package(f)), 0)
        top = max(above.index(self._root) if self._root in above else 0, outside)
        yield from (f for f in above[: top + 1] if not self.is_package(f))
        yield self._root / "src"
        # A script inside a package still has its own folder on the path.
        yield folder
        yield self._root

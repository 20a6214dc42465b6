"""Which file an import names. The answer depends on the importing file alone."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cache
from os.path import basename, dirname, join, sep
from pathlib import Path
from typing import NamedTuple

from msls.knowledge.libraries import NEVER_IN_PROJECT
from msls.project.patches import patches_in

_INIT = "__init__.py"
_INIT_OF_A_FOLDER = sep + _INIT
_IMPORT = re.compile(
    r"[ \t]*(?:import[ \t]+(?P<modules>[^\r\n#;]+)"
    r"|from[ \t]+(?P<module>[.\w][.\w \t]{0,500}?)[ \t]+import\b[ \t]*"
    r"(?P<names>\((?:[^()#]|#.*$)*\)|(?:\\\r?\n|[^\r\n#;])*))",
    re.MULTILINE,
)
_SPACED_DOT = re.compile(r"[ \t]{0,8}\.[ \t]{0,8}")
_SEPARATOR = re.compile("[\n;:]")
_FIRST_WORDS = re.compile(r"(?:^|[,(])[\s\\]*([\w.]+)")
_MAIN_GUARD = re.compile(r"\nif\b(?=.*__name__).*__main__")
_TOP_LEVEL_CALL = re.compile(r"\n(?!def |class |@|#|from |import )\S.*\w\(")
_CONFIGURATION = re.compile(
    r"\n(?:[\w.]*set_(?:context|device)\(|[\w.]*environ\W.*MS_(?:DEV_)?JIT|@[\w.]*bprop_getters)"
)
_TOP_LEVEL_WRITE = re.compile(
    r"\n([a-z_]\w*)(?:(?:[ \t]*\.[ \t]*[a-zA-Z]\w*)+|[ \t]*\[[^\]\n]*\])[ \t]*=(?!=)"
)


class Outline(NamedTuple):
    """What a quick scan says of a file. It may name too many imports, as from a docstring."""

    imports: list[str]
    has_main_guard: bool
    has_top_level_call: bool
    configures_mindspore: bool
    patches: list[str]

    @property
    def imports_mindspore(self) -> bool:
        return any(name.partition(".")[0] == "mindspore" for name in self.imports)


def outline_of(text: str) -> Outline:
    # A pattern that starts with a line end is found much faster than one that starts with `^`.
    text = "\n" + re.sub(r"\r(?!\n)", "\n", text)
    imports, statements = [], list(_import_statements(text))
    for match in statements:
        if match["modules"]:
            imports += _FIRST_WORDS.findall(_SPACED_DOT.sub(".", match["modules"]))
            continue
        module = "".join(match["module"].split())
        imports.append(module)
        for name in _FIRST_WORDS.findall(re.sub(r"#.*", "", match["names"])):
            imports.append(submodule_name(module, name))
    return Outline(
        sorted(set(imports)),
        bool("__main__" in text and _MAIN_GUARD.search(text)),
        bool(_TOP_LEVEL_CALL.search(text)),
        bool(_CONFIGURATION.search(text)) or _changes_imported_object(text, statements),
        patches_in(text, imports, "\n".join(match[0] for match in statements)),
    )


def _changes_imported_object(text: str, statements: list[re.Match[str]]) -> bool:
    """As `config.dtype = ms.float16` does, for every file that shares this `config`."""
    written = set(_TOP_LEVEL_WRITE.findall(text))
    return bool(written) and any(
        not written.isdisjoint(re.findall(r"\w+", match["names"]))
        for match in statements
        if match["module"] and match["module"].partition(".")[0] not in NEVER_IN_PROJECT
    )


def _import_statements(text: str) -> Iterator[re.Match[str]]:
    position = 0
    while (found := text.find("import", position)) >= 0:
        start, end = text.rfind("\n", 0, found), text.find("\n", found)
        position = len(text) if end < 0 else end
        while separator := _SEPARATOR.search(text, start, position):
            match = _IMPORT.match(text, separator.end())
            start = (match or separator).end()
            if match:
                yield match


def submodule_name(module: str, name: str) -> str:
    return module + name if module.endswith(".") else f"{module}.{name}"


class ImportResolver:
    """`entries` lists a folder: the name of each Python file, and of each folder with a slash.

    A large project has some 100,000 imports, so inside, paths are strings: those hash quickly.
    """

    def __init__(self, root: Path, entries: Callable[[Path], frozenset[str]]) -> None:
        self._root = str(root)
        self._path = cache(Path)
        self._entries = cache(lambda folder: entries(Path(folder)))
        self._child = cache(self._find_child)
        self._search_path = cache(self._find_search_path)
        # As `resolve`, in strings.
        self.resolve_text = cache(self._resolve)

    def is_package(self, folder: Path | str) -> bool:
        return _INIT in self._entries(str(folder))

    def resolve(self, folder: Path, module: str) -> Path | None:
        """The file, or the folder of a namespace package, that `module` names from `folder`."""
        found = self.resolve_text(str(folder), module)
        return None if found is None else self._path(found)

    def _resolve(self, folder: str, module: str) -> str | None:
        if not module.strip("."):
            for _ in module[1:]:
                folder = dirname(folder)
            return join(folder, _INIT) if self.is_package(folder) else folder
        parent, _, name = module.rpartition(".")
        if not parent.strip(".") and module.startswith("."):
            parent += "."
        if not parent:
            return self._top_level(folder, name)
        package = self.resolve_text(folder, parent)
        if package is not None and package.endswith(_INIT_OF_A_FOLDER):
            return self._child(dirname(package), name)
        return None if package is None or package.endswith(".py") else self._child(package, name)

    def _top_level(self, folder: str, name: str) -> str | None:
        if name in NEVER_IN_PROJECT:
            return None
        found = [path for base in self._search_path(folder) if (path := self._child(base, name))]
        best = next((path for path in found if path.endswith(".py")), found[0] if found else None)
        return None if best and self._has_a_namesake(folder, best, name) else best

    def _has_a_namesake(self, folder: str, found: str, name: str) -> bool:
        """Whether the importer is in another package of that name. Either may be on the path."""
        home = dirname(found) if found.endswith(_INIT_OF_A_FOLDER) else found
        if (folder + sep).startswith(home + sep):
            return False
        while self.is_package(folder) and folder != self._root and dirname(folder) != folder:
            if basename(folder) == name:
                return True
            folder = dirname(folder)
        return False

    def _find_child(self, folder: str, name: str) -> str | None:
        entries = self._entries(folder)
        if f"{name}/" in entries and self.is_package(join(folder, name)):
            return join(folder, name, _INIT)
        if f"{name}.py" in entries:
            return join(folder, f"{name}.py")
        return join(folder, name) if f"{name}/" in entries else None

    def _find_search_path(self, folder: str) -> list[str]:
        """Where `sys.path` may point: any folder above the importer that is no package."""
        above = [folder]
        while (parent := dirname(above[-1])) != above[-1]:
            above.append(parent)
        outside = next((n for n, f in enumerate(above) if not self.is_package(f)), 0)
        top = max(above.index(self._root) if self._root in above else 0, outside)
        plain = [f for f in above[: top + 1] if not self.is_package(f)]
        # A script inside a package still has its own folder on the path.
        return [*plain, join(self._root, "src"), folder, self._root]

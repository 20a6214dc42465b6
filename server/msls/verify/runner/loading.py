"""Makes the user's file ready to run, as a script or as a module."""

from __future__ import annotations

import ast
import importlib
import os
import sys
import types
from typing import Any

from .mirror import mirrored


def enter(job: dict[str, Any], as_script: bool) -> tuple[str, ast.Module, str]:
    """Sets the folder and the import path. Gives the file, its tree and its package."""
    base, root = job["mirror"], job["root"]
    path = mirrored(base, job["path"])
    folder = top = os.path.dirname(path)
    os.chdir(folder)
    os.environ["PWD"] = folder
    os.environ.pop("OLDPWD", None)
    sys.argv = [path]
    # For its compile cache, MindSpore 2.0 reads `sys.argv` when it is imported.
    api = importlib.import_module("mindspore.common.api")
    vars(api).update(entry_script_path=path, entry_script_path_dir=folder)
    with open(path, "rb") as file:
        module = ast.parse(file.read(), path)
    while os.path.isfile(os.path.join(top, "__init__.py")):
        top = os.path.dirname(top)
    is_relative = any(isinstance(n, ast.ImportFrom) and n.level for n in ast.walk(module))
    names = os.path.relpath(folder, top).split(os.sep)
    is_member = top != folder and (is_relative or not as_script) and "." not in "".join(names)

    def moved(entry: str) -> str:
        """An editable install must lead to the mirror too, which has the unsaved edits."""
        is_in_project = (entry + os.sep).startswith(os.path.normpath(root) + os.sep)
        twin = mirrored(base, entry.replace(os.sep, "/"))
        return twin if is_in_project and os.path.isdir(twin) else entry

    others = [folder, top, mirrored(base, root), mirrored(base, root + "/src")]
    sys.path[:] = [top if is_member else folder, *map(moved, sys.path), *others]
    importlib.invalidate_caches()
    return path, module, ".".join(names) if is_member else ""


def new_module(name: str, path: str, package: str) -> dict[str, Any]:
    module = sys.modules[name] = types.ModuleType(name)
    vars(module).update(__file__=path, __package__=package or None)
    return vars(module)

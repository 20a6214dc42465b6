"""Runs the user's file: whole, or only as much of it as one Cell needs."""

from __future__ import annotations

import ast
import importlib
import os
import sys
import types
from collections.abc import Callable
from typing import Any

from .libraries import ms
from .mirror import mirrored
from .slicing import only_defines, statements_for


def _enter(job: dict[str, Any], as_script: bool) -> tuple[str, ast.Module, str]:
    """Sets the folder and the import path. Gives the file, its tree and its package."""
    base, root = job["mirror"], job["root"]
    path = mirrored(base, job["path"])
    folder = top = os.path.dirname(path)
    os.chdir(folder)
    sys.argv = [path]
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


def _new_module(name: str, path: str, package: str) -> dict[str, Any]:
    module = sys.modules[name] = types.ModuleType(name)
    vars(module).update(__file__=path, __package__=package or None)
    return vars(module)


def run_script(job: dict[str, Any]) -> dict[str, Any]:
    path, module, package = _enter(job, as_script=True)
    try:
        exec(
            compile(module, path, "exec", dont_inherit=True), _new_module("__main__", path, package)
        )
    except SystemExit as stop:
        if stop.code not in (None, 0):
            raise
        return {"exited": True}
    return {"is_idle": only_defines(module)}


def load_builder(job: dict[str, Any]) -> Callable[[], Any]:
    """What makes the Cell. The file's training loop and its other work are not run."""
    path, module, package = _enter(job, as_script=False)
    stem = os.path.splitext(os.path.basename(path))[0]
    name = stem if stem.isidentifier() and stem not in sys.modules else "_msls_target"
    if package:
        name = package if stem == "__init__" else f"{package}.{stem}"
        importlib.import_module(package)
    if name in sys.modules:
        # Its package has imported it, so it is a library module, with no training loop.
        namespace = vars(sys.modules[name])
    else:
        namespace = _new_module(name, path, package)
        future = [s for s in module.body if getattr(s, "module", None) == "__future__"]
        for statement, is_needed in statements_for(module, job["name"], job["call"]):
            module.body = [*future, statement]
            try:
                exec(compile(module, path, "exec", dont_inherit=True), namespace)
            except Exception:
                if is_needed:
                    raise
    call = compile(job["call"], "<constructor>", "eval")
    return lambda: eval(call, {"mindspore": ms, **namespace})

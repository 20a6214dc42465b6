"""Runs only as much of the user's file as one Cell needs."""

from __future__ import annotations

import importlib
import os
import sys
from collections.abc import Callable
from typing import Any

from .libraries import ms
from .loading import enter, new_module
from .slicing import statements_for


def load_builder(job: dict[str, Any]) -> Callable[[], Any]:
    """What makes the Cell. The file's training loop and its other work are not run."""
    path, module, package = enter(job, as_script=False)
    stem = os.path.splitext(os.path.basename(path))[0]
    name = stem if stem.isidentifier() and stem not in sys.modules else "_msls_target"
    if package:
        name = package if stem == "__init__" else f"{package}.{stem}"
        importlib.import_module(package)
    if name in sys.modules:
        # Its package has imported it, so it is a library module, with no training loop.
        namespace = vars(sys.modules[name])
    else:
        namespace = new_module(name, path, package)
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

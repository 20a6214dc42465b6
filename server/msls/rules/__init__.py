"""Rules turn the interpreter's facts into findings. Each is one file, `FAMILY/RULE.py`."""

from __future__ import annotations

import importlib
import pkgutil
from functools import cache

from msls.rules.rule import Rule


@cache
def all_rules() -> dict[str, Rule]:
    """By code, in order. A module whose name starts with `_` is a family's shared code."""
    rules = []
    for module in pkgutil.walk_packages(__path__, f"{__name__}."):
        *_, family, name = module.name.split(".")
        if family not in ("rules", "common") and not name.startswith("_"):
            rules.append(importlib.import_module(module.name).RULE)
    return {rule.code: rule for rule in sorted(rules, key=lambda rule: rule.code)}


def find_rule(code_or_name: str) -> Rule | None:
    wanted = code_or_name.strip().lower()
    return next((r for r in all_rules().values() if wanted in (r.code.lower(), r.name)), None)

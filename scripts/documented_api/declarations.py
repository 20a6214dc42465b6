"""The signatures of operators that are declared in YAML, as they are from 2.3 on."""

from __future__ import annotations

import ast
from functools import cache
from typing import Any

import yaml
from checkout import Checkout

from msls.knowledge.api.symbols import Entry, default_text

_DECLARATIONS = r"mindspore/(?:core/ops/ops_def|ops/op_def/yaml)/(?:infer/)?\w+_op\.yaml"


def declared_operators(checkout: Checkout) -> dict[str, Entry]:
    """The function and the class of each, as the entries of a module's definitions."""
    entries: dict[str, Entry] = {}
    for text in checkout.texts(_DECLARATIONS):
        for name, operator in _loaded(text).items():
            arguments = operator.get("args") or {}
            function, class_ = operator.get("function") or {}, operator.get("class") or {}
            if not function.get("disable"):
                entries[function.get("name", name)] = {"kind": "function", **_taking(arguments)}
            if not class_.get("disable"):
                settings = {k: v for k, v in arguments.items() if v.get("prim_init")}
                inputs = {k: v for k, v in arguments.items() if k not in settings}
                methods = {"__init__": _taking(settings), "__call__": _taking(inputs)}
                camel = "".join(part.capitalize() for part in name.split("_"))
                entries[class_.get("name", camel)] = {"kind": "class", "methods": methods}
    return entries


@cache
def _loaded(text: str) -> dict[str, Any]:
    return dict(yaml.load(text, yaml.CSafeLoader) or {})


def _taking(arguments: dict[str, Any]) -> Entry:
    return {"takes": [[name + _default(facts) for name, facts in arguments.items()]]}


def _default(facts: dict[str, Any]) -> str:
    if "default" not in facts:
        return ""
    try:
        return "=" + default_text(ast.literal_eval(str(facts["default"])))
    except (ValueError, SyntaxError):
        return "=..."

"""Write the API table of the MindSpore that runs this script.

    PYTHON_WITH_MINDSPORE scripts/generate_api_table.py

The table gives each public object one canonical name, whichever module it is imported from,
with its kind and its signature.
"""

from __future__ import annotations

import importlib
import inspect
import json
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

import mindspore

TABLES = Path(__file__).parent.parent / "server/msls/knowledge/tables"

# An object's canonical home is the first of these that has it under the name used.
HOMES = (
    "mindspore",
    "mindspore.nn",
    "mindspore.ops",
    "mindspore.mint",
    "mindspore.mint.nn",
    "mindspore.mint.nn.functional",
    "mindspore.numpy",
    "mindspore.amp",
    "mindspore.train",
    "mindspore.context",
    "mindspore.common.dtype",
    "mindspore.common.initializer",
    "mindspore.ops.functional",
    "mindspore.nn.learning_rate_schedule",
)


def import_homes() -> dict[str, ModuleType]:
    homes = {}
    for name in HOMES:
        try:
            homes[name] = importlib.import_module(name)
        except ImportError:
            continue
    return homes


def is_from_mindspore(value: object) -> bool:
    named = inspect.isclass(value) or inspect.isroutine(value)
    owner = getattr(value if named else type(value), "__module__", None) or ""
    return owner.startswith("mindspore")


def kind_of(value: Any) -> str:
    if inspect.isclass(value):
        if issubclass(value, mindspore.nn.Cell):
            return "cell"
        return "primitive" if issubclass(value, mindspore.ops.Primitive) else "class"
    if isinstance(value, mindspore.dtype.Type):
        return "dtype"
    return "function" if callable(value) else "object"


def unwrapped(function: Any) -> Any:
    """Some decorators keep the real function only in their closure."""
    function = inspect.unwrap(function)
    while inspect.isfunction(function) and function.__code__.co_flags & inspect.CO_VARARGS:
        cells = [cell.cell_contents for cell in function.__closure__ or ()]
        inner = [content for content in cells if inspect.isfunction(content)]
        if len(inner) != 1:
            break
        function = inspect.unwrap(inner[0])
    return function


def default_text(value: object) -> str:
    plain = (type(None), bool, int, float, str)
    items = value if isinstance(value, tuple) else (value,)
    if all(type(item) in plain for item in items) and "inf" not in repr(value):
        return repr(value)
    if isinstance(value, mindspore.dtype.Type):
        return "dtype:" + str(value).lower()
    return "..."


def signature_of(value: Any) -> list[str] | None:
    is_class = inspect.isclass(value)
    try:
        parameters = inspect.signature(unwrapped(value.__init__ if is_class else value)).parameters
    except (TypeError, ValueError):
        return None
    listed: list[str] = []
    for parameter in list(parameters.values())[is_class:]:
        if parameter.kind is parameter.KEYWORD_ONLY and not any(p[0] == "*" for p in listed):
            listed.append("*")
        star = {parameter.VAR_POSITIONAL: "*", parameter.VAR_KEYWORD: "**"}.get(parameter.kind, "")
        has_default = parameter.default is not parameter.empty
        default = "=" + default_text(parameter.default) if has_default else ""
        listed.append(star + parameter.name + default)
    return listed


def exported(module: ModuleType) -> dict[str, Any]:
    """What a user would import from a module: not what it merely imports for itself."""
    gathers = hasattr(module, "__path__") or module.__name__ in HOMES
    return {
        name: value
        for name, value in sorted(vars(module).items())
        if not name.startswith("_")
        and (
            gathers
            or name in getattr(module, "__all__", ())
            or getattr(value, "__module__", None) == module.__name__
        )
    }


def main() -> None:
    homes = import_homes()

    def home_of(name: str, value: object) -> str | None:
        return next((h for h, module in homes.items() if vars(module).get(name) is value), None)

    aliases: dict[str, dict[str, str]] = {}
    submodules: dict[str, str] = {}
    symbols: dict[str, list[Any]] = {}
    for path, module in sorted(sys.modules.items()):
        if path.partition(".")[0] != "mindspore" or not isinstance(module, ModuleType):
            continue
        for name, value in exported(module).items():
            if isinstance(value, ModuleType):
                if value.__name__.startswith("mindspore") and value.__name__ != f"{path}.{name}":
                    submodules[f"{path}.{name}"] = value.__name__
            elif is_from_mindspore(value) and (home := home_of(name, value)):
                if home != path:
                    names = aliases.setdefault(path, {})
                    names[home] = f"{names.get(home, '')} {name}".strip()
                    continue
                kind = kind_of(value)
                callable_by_name = inspect.isclass(value) or inspect.isfunction(value)
                symbol = [kind, signature_of(value) if callable_by_name else None]
                if kind == "cell":
                    bases = [(home_of(b.__name__, b), b.__name__) for b in value.__mro__[1:]]
                    symbol.append([f"{h}.{base}" for h, base in bases if h and base != "Cell"])
                symbols[f"{path}.{name}"] = symbol

    sections = {"aliases": aliases, "submodules": submodules, "symbols": symbols}
    release = ".".join(mindspore.__version__.split(".")[:2])
    (TABLES / f"api-{release}.json").write_text(one_entry_a_line(sections), encoding="utf-8")


def one_entry_a_line(sections: dict[str, Any]) -> str:
    def section(name: str, entries: dict[str, Any]) -> str:
        rows = (f'"{k}":{json.dumps(v, separators=(",", ":"))}' for k, v in entries.items())
        return f'"{name}":{{\n' + ",\n".join(rows) + "\n}"

    return "{" + ",\n".join(section(*item) for item in sections.items()) + "}\n"


if __name__ == "__main__":
    main()

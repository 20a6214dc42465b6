"""What one `def` or `class` of MindSpore says of itself, as a table's entry."""

from __future__ import annotations

import ast
import re
from typing import Union

from msls.knowledge.api.symbols import Entry, default_text

Definition = Union[ast.FunctionDef, ast.ClassDef]

_PLATFORMS = re.compile(r"Supported Platforms?:\s*\n(.*)")
_DEVICE = re.compile(r"\b(?:Ascend|GPU|CPU)\b")
_DEPRECATED = re.compile(r"deprecated(?:_(?:c|py)_(vision|transforms))?")
_DOTTED = re.compile(r"[A-Za-z_][\w.]*")
_RECASING = ("lower", "upper")


def dotted(node: ast.AST) -> str | None:
    if isinstance(node, ast.Attribute):
        owner = dotted(node.value)
        return owner and f"{owner}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else None


def literal(node: ast.AST) -> object:
    """`...` where it is none."""
    try:
        return ast.literal_eval(node)
    except (ValueError, TypeError):
        return ...


def written_parameters(arguments: ast.arguments) -> list[str]:
    def written(parameter: ast.arg, default: ast.expr | None) -> str:
        return parameter.arg + ("" if default is None else "=" + default_text(literal(default)))

    positional = [*arguments.posonlyargs, *arguments.args]
    defaults = [None] * (len(positional) - len(arguments.defaults)) + list(arguments.defaults)
    listed = list(map(written, positional, defaults))
    if arguments.vararg or arguments.kwonlyargs:
        listed.append("*" + (arguments.vararg.arg if arguments.vararg else ""))
    listed += map(written, arguments.kwonlyargs, arguments.kw_defaults)
    return [*listed, f"**{arguments.kwarg.arg}"] if arguments.kwarg else listed


def documented(docstring: str | None) -> Entry:
    """Its devices, or that it is deprecated."""
    match = _PLATFORMS.search(docstring or "")
    if match and "Deprecated" in match[1]:
        return {"deprecated": [None, None]}
    devices = _DEVICE.findall(match[1]) if match else ()
    return {"devices": " ".join(devices)} if devices else {}


def function_entry(node: ast.FunctionDef, is_method: bool) -> Entry:
    """`forwards` pairs its parameters with their places in `super().__init__`."""
    entry: Entry = {"kind": "method" if is_method else "function"}
    entry.update(documented(ast.get_docstring(node, clean=False)))
    decorators = [dotted(getattr(each, "func", each)) or "" for each in node.decorator_list]
    is_plain = not any(
        name in ("property", "staticmethod", "classmethod", "constexpr") or name.endswith("setter")
        for name in decorators
    )
    parameters = written_parameters(node.args)
    if is_plain:
        has_self = is_method and parameters and not parameters[0].startswith("*")
        entry["takes"] = [parameters[1:] if has_self else parameters]
    for name, decorator in zip(decorators, node.decorator_list):
        if (match := _DEPRECATED.fullmatch(name)) and isinstance(decorator, ast.Call):
            entry["deprecated"] = _deprecation(decorator, match[1])
    strings, forwards = _checked_strings(node)
    entry.update({key: v for key, v in (("strings", strings), ("forwards", forwards)) if v})
    return entry


def _deprecation(decorator: ast.Call, dataset_module: str | None) -> list[str | None]:
    given = [*map(literal, decorator.args), None, None]
    since, substitute = (each if isinstance(each, str) else None for each in given[:2])
    if dataset_module:
        return [None, None]
    return [since, substitute if substitute and _DOTTED.fullmatch(substitute) else None]


def _checked_strings(node: ast.FunctionDef) -> tuple[Entry, list[list[str | int]]]:
    """Only checks that every call meets count: those at the top, before any `return`."""
    any_case = dict.fromkeys((a.arg for a in (*node.args.args, *node.args.kwonlyargs)), False)
    constants: dict[str, ast.expr] = {}
    strings: Entry = {}
    forwards: list[list[str | int]] = []

    def subject(value: ast.expr) -> tuple[str, bool] | None:
        method = value.func if isinstance(value, ast.Call) else None
        is_recased = isinstance(method, ast.Attribute) and method.attr in _RECASING
        name = dotted(method.value if isinstance(method, ast.Attribute) and is_recased else value)
        return (name, is_recased or any_case[name]) if name and name in any_case else None

    def note(value: ast.expr, choices: ast.expr) -> None:
        checked, listed = subject(value), literal(constants.get(dotted(choices) or "", choices))
        if checked and isinstance(listed, (list, tuple, set)):
            allowed = [each for each in listed if isinstance(each, str)]
            ordered = sorted(allowed) if isinstance(listed, set) else allowed
            if ordered:
                strings.setdefault(checked[0], [ordered, checked[1]])

    for statement in node.body:
        value = getattr(statement, "value", None)
        if isinstance(value, ast.Call) and isinstance(value.func, ast.Attribute):
            if value.func.attr == "check_string" and len(value.args) > 1:
                note(*value.args[:2])
            elif value.func.attr == "__init__" and isinstance(value.func.value, ast.Call):
                forwards = _forwarded(value, [name for name, r in any_case.items() if not r])
        if isinstance(statement, ast.If) and isinstance(statement.body[-1], ast.Raise):
            test = statement.test
            if isinstance(test, ast.Compare) and isinstance(test.ops[0], ast.NotIn):
                note(test.left, test.comparators[0])
        if isinstance(statement, ast.Assign) and (name := dotted(statement.targets[0])):
            constants[name] = statement.value
            if subject(statement.value) == (name, True):
                any_case[name] = True
                continue
        for inner in ast.walk(statement):
            if isinstance(inner, ast.Return):
                return strings, forwards
            if isinstance(inner, ast.Name) and isinstance(inner.ctx, ast.Store):
                any_case.pop(inner.id, None)
    return strings, forwards


def _forwarded(call: ast.Call, untouched: list[str]) -> list[list[str | int]]:
    places: list[tuple[str | int | None, ast.expr]] = []
    for position, argument in enumerate(call.args):
        if isinstance(argument, ast.Starred):
            break
        places.append((position, argument))
    places += [(keyword.arg, keyword.value) for keyword in call.keywords]
    return [
        [name, place]
        for place, value in places
        if place is not None and (name := dotted(value)) and name in untouched
    ]


def class_entry(node: ast.ClassDef) -> Entry:
    """`extends` has its bases as they are written, and `members` all that it sets."""
    methods: dict[str, Entry] = {}
    members: set[str] = set()
    for statement in node.body:
        if isinstance(statement, ast.FunctionDef):
            methods[statement.name] = function_entry(statement, is_method=True)
        else:
            inner = list(ast.walk(statement))
            members.update(each.id for each in inner if isinstance(each, ast.Name))
            members.update(each.name for each in inner if isinstance(each, ast.FunctionDef))
    for each in ast.walk(node):
        if isinstance(each, ast.Attribute) and isinstance(each.ctx, ast.Store):
            members.add(each.attr)
    for name in members & methods.keys():
        methods[name].pop("takes", None)
    return {
        "kind": "class",
        **documented(ast.get_docstring(node, clean=False)),
        "extends": [dotted(base) for base in node.bases],
        "methods": methods,
        "members": " ".join(sorted(members | methods.keys())),
    }

"""What one `def` or `class` of MindSpore says of itself, as a table's entry."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from msls.knowledge.api.symbols import Entry, default_text
from msls.syntax import tree
from msls.syntax.constants import literal_value

_PLATFORMS = re.compile(r"Supported Platforms?:\s*\n(.*)")
_DEVICE = re.compile(r"\b(?:Ascend|GPU|CPU)\b")
_DEPRECATED = re.compile(r"deprecated(?:_(?:c|py)_(vision|transforms))?")
_DOTTED = re.compile(r"[A-Za-z_][\w.]*")
_RECASING = ("lower", "upper")


def literal(node: tree.Node) -> object:
    """`...` where it is none."""
    try:
        return literal_value(node)
    except ValueError:
        return ...


def positional(arguments: Sequence[tree.Argument]) -> list[tree.Node]:
    """A starred one stays an argument, which is neither a name nor a literal."""
    unnamed = (each for each in arguments if not each.keyword and each.star != "**")
    return [each if each.star else each.value for each in unnamed]


def assigned(node: tree.Node) -> Iterator[tree.Node]:
    """The names, attributes and items that `node` itself stores to."""
    is_store = not isinstance(node, (tree.Delete, tree.Handler))
    pending = [*getattr(node, "targets", ()), getattr(node, "target", None)] if is_store else []
    for target in pending:
        if isinstance(target, (tree.Display, tree.Starred)):
            pending += tree.children(target)
        elif target is not None:
            yield target


def plain_assignment(statement: tree.Node) -> tuple[tree.Expr, tree.Expr] | None:
    """Its first target, and its value."""
    if isinstance(statement, tree.Assign) and statement.value and not statement.annotation:
        return statement.targets[0], statement.value
    return None


def written_parameters(parameters: Sequence[tree.Parameter]) -> list[str]:
    kinds = tree.ParameterKind
    listed: list[str] = []
    for each in parameters:
        if each.kind is kinds.KEYWORD and not any(text[0] == "*" for text in listed):
            listed.append("*")
        stars = each.kind.value if each.kind in (kinds.STAR, kinds.DOUBLE_STAR) else ""
        default = "" if each.default is None else "=" + default_text(literal(each.default))
        listed.append(stars + each.name + default)
    return listed


def _docstring(node: tree.FunctionDef | tree.ClassDef) -> str | None:
    first = node.body[0]
    value = literal(first.value) if isinstance(first, tree.Evaluate) else None
    return value if isinstance(value, str) else None


def documented(docstring: str | None) -> Entry:
    """Its devices, or that it is deprecated."""
    match = _PLATFORMS.search(docstring or "")
    if match and "Deprecated" in match[1]:
        return {"deprecated": [None, None]}
    devices = _DEVICE.findall(match[1]) if match else ()
    return {"devices": " ".join(devices)} if devices else {}


def function_entry(node: tree.FunctionDef, is_method: bool) -> Entry:
    """`forwards` pairs its parameters with their places in `super().__init__`."""
    entry: Entry = {"kind": "method" if is_method else "function"}
    entry.update(documented(_docstring(node)))
    decorators = [
        tree.dotted_name(getattr(each, "function", each)) or "" for each in node.decorators
    ]
    is_plain = not any(
        name in ("property", "staticmethod", "classmethod", "constexpr") or name.endswith("setter")
        for name in decorators
    )
    parameters = written_parameters(node.parameters)
    if is_plain:
        has_self = is_method and parameters and not parameters[0].startswith("*")
        entry["takes"] = [parameters[1:] if has_self else parameters]
    for name, decorator in zip(decorators, node.decorators):
        if (match := _DEPRECATED.fullmatch(name)) and isinstance(decorator, tree.Call):
            entry["deprecated"] = _deprecation(decorator, match[1])
    strings, forwards = _checked_strings(node)
    entry.update({key: v for key, v in (("strings", strings), ("forwards", forwards)) if v})
    return entry


def _deprecation(decorator: tree.Call, dataset_module: str | None) -> list[str | None]:
    given = [*map(literal, positional(decorator.arguments)), None, None]
    since, substitute = (each if isinstance(each, str) else None for each in given[:2])
    if dataset_module:
        return [None, None]
    return [since, substitute if substitute and _DOTTED.fullmatch(substitute) else None]


def _checked_strings(node: tree.FunctionDef) -> tuple[Entry, list[list[str | int]]]:
    """Only checks that every call meets count: those at the top, before any `return`."""
    any_case = {each.name: False for each in node.parameters if "*" not in each.kind.value}
    constants: dict[str, tree.Node] = {}
    strings: Entry = {}
    forwards: list[list[str | int]] = []

    def subject(value: tree.Node) -> tuple[str, bool] | None:
        method = value.function if isinstance(value, tree.Call) else None
        is_recased = isinstance(method, tree.Attribute) and method.name in _RECASING
        name = tree.dotted_name(
            method.value if isinstance(method, tree.Attribute) and is_recased else value
        )
        return (name, is_recased or any_case[name]) if name and name in any_case else None

    def note(value: tree.Node, choices: tree.Node) -> None:
        checked, listed = (
            subject(value),
            literal(constants.get(tree.dotted_name(choices) or "", choices)),
        )
        if checked and isinstance(listed, (list, tuple, set)):
            allowed = [each for each in listed if isinstance(each, str)]
            ordered = sorted(allowed) if isinstance(listed, set) else allowed
            if ordered:
                strings.setdefault(checked[0], [ordered, checked[1]])

    for statement in node.body:
        value = getattr(statement, "value", None)
        if isinstance(value, tree.Call) and isinstance(value.function, tree.Attribute):
            method, given = value.function, positional(value.arguments)
            if method.name == "check_string" and len(given) > 1:
                note(*given[:2])
            elif method.name == "__init__" and isinstance(method.value, tree.Call):
                forwards = _forwarded(value, [name for name, r in any_case.items() if not r])
        if isinstance(statement, tree.If) and isinstance(statement.body[-1], tree.Raise):
            test = statement.test
            if isinstance(test, tree.Compare) and test.operators[0] == "not in":
                note(*test.operands[:2])
        if (pair := plain_assignment(statement)) and (name := tree.dotted_name(pair[0])):
            constants[name] = pair[1]
            if subject(pair[1]) == (name, True):
                any_case[name] = True
                continue
        for inner in tree.walk(statement):
            if isinstance(inner, tree.Return):
                return strings, forwards
            for target in assigned(inner):
                any_case.pop(tree.dotted_name(target) or "", None)
    return strings, forwards


def _forwarded(call: tree.Call, untouched: list[str]) -> list[list[str | int]]:
    places: list[tuple[str | int, tree.Node]] = []
    for position, argument in enumerate(positional(call.arguments)):
        if isinstance(argument, tree.Argument):
            break
        places.append((position, argument))
    places += [(each.keyword, each.value) for each in call.arguments if each.keyword]
    return [
        [name, place]
        for place, value in places
        if (name := tree.dotted_name(value)) and name in untouched
    ]


def class_entry(node: tree.ClassDef) -> Entry:
    """`extends` has its bases as they are written, and `members` all that it sets."""
    methods: dict[str, Entry] = {}
    members: set[str] = set()
    for statement in map(tree.loaded, node.body):
        inner = list(tree.walk(statement))
        if isinstance(statement, tree.FunctionDef):
            methods[statement.name.id] = function_entry(statement, is_method=True)
        else:
            members.update(each.id for each in inner if isinstance(each, tree.Name))
        targets = (target for each in inner for target in assigned(each))
        members.update(each.name for each in targets if isinstance(each, tree.Attribute))
    for name in members & methods.keys():
        methods[name].pop("takes", None)
    return {
        "kind": "class",
        **documented(_docstring(node)),
        "extends": [tree.dotted_name(base) for base in positional(node.bases)],
        "methods": methods,
        "members": " ".join(sorted(members | methods.keys())),
    }

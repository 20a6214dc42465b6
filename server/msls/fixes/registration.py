"""Writes the `CustomRegOp` chain that an Ascend C definition asks for."""

from __future__ import annotations

from msls.fixes.arguments import append_keyword
from msls.fixes.fix import MaybeChange, combine, replace
from msls.fixes.imports import imported_as, spell
from msls.knowledge.api import Api
from msls.knowledge.ascend import DATA_TYPE_PREFIXES, DATA_TYPE_SUFFIXES
from msls.syntax import tree
from msls.syntax.ascend.definition import Definition
from msls.syntax.splitter import comments
from msls.text.lines import indentation_at, line_start, newline_at
from msls.values.arguments import Call
from msls.values.base import Site


def with_registration(api: Api, custom: Call, name: str, definition: Definition) -> MaybeChange:
    """Adds `reg_info=` to a call of `ops.Custom`."""
    node = custom.site.node
    last = node.arguments[-1] if isinstance(node, tree.Call) and node.arguments else node
    chain, imported = _chain(api, custom.site.at(last), name, definition)
    return combine(append_keyword(custom, "reg_info", chain), imported) if chain else None


def rewritten(api: Api, finish: Site, name: str, definition: Definition) -> MaybeChange:
    """`finish` is the call of `get_op_info`. A chain with comments or values is left alone."""
    node, has_values = finish.node, False
    while isinstance(node, tree.Call) and isinstance(node.function, tree.Attribute):
        if not isinstance(node.function.value, tree.Call):
            break
        has_values |= any(argument.keyword == "value" for argument in node.arguments)
        node = node.function.value
    builder = imported_as(api, finish.at(node.function)) if isinstance(node, tree.Call) else None
    if (
        builder != api.canonical("mindspore.ops.CustomRegOp")
        or has_values
        or any(comments(finish.text))
    ):
        return None
    chain, imported = _chain(api, finish, name, definition)
    return combine(replace(finish, chain), imported) if chain else None


def _chain(api: Api, at: Site, name: str, definition: Definition) -> tuple[str, MaybeChange]:
    builder, types = (spell(api, at, f"mindspore.ops.{n}") for n in ("CustomRegOp", "DataType"))
    if definition.ports is None or any(not port.value_type for port in definition.of("attr")):
        return "", None
    links = [f'{builder.text}("{name}")']
    for method in ("input", "attr", "output"):
        for index, port in enumerate(definition.of(method)):
            names = f'"{port.name}", "{port.param_type}"'
            given = f'{names}, "{port.value_type}"' if method == "attr" else f"{index}, {names}"
            links.append(f".{method}({given})")
    for row in _dtype_rows(definition):
        links.append(f".dtype_format({', '.join(f'{types.text}.{each}' for each in row)})")
    links += ['.target("Ascend")', ".get_op_info()"]
    text, start = at.source.text, at.node.start
    outer = newline_at(text, start) + indentation_at(text, start)
    before = text[:start].rstrip()
    if before.endswith("(") and len(before) <= line_start(text, start):
        chain = outer.join(links)
    else:
        inner = outer + ("\t" if "\t" in outer else "    ")
        chain = f"({inner}{inner.join(links)}{outer})"
    return chain, combine(builder.import_change, types.import_change)


def _dtype_rows(definition: Definition) -> list[list[str]]:
    """Each combination that the definition lists, and `DataType` can name; or else any."""
    tensors = [*definition.of("input"), *definition.of("output")]
    rows = []
    for column in range(min((len(port.dtypes) for port in tensors), default=0)):
        parts = [
            (
                DATA_TYPE_PREFIXES.get(port.dtypes[column].lower()),
                DATA_TYPE_SUFFIXES.get(("ND", *port.formats[: column + 1])[-1].upper()),
            )
            for port in tensors
        ]
        if all(prefix and suffix for prefix, suffix in parts):
            rows.append([f"{prefix}_{suffix}" for prefix, suffix in parts])
    return rows or [["None_None"] * len(tensors)]

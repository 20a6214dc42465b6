"""Changes to import statements."""

from __future__ import annotations

from collections.abc import Mapping

from msls.fixes.expressions import token_between
from msls.fixes.fix import MaybeChange, replace
from msls.fixes.statements import has_own_lines, transform_statement
from msls.syntax import tree
from msls.values.base import Site


def from_module(statement: Site, module: str) -> MaybeChange:
    """The same names, from another module."""
    node = statement.node
    assert isinstance(node, tree.ImportFrom)
    keyword = token_between(statement, "import", node.start, node.aliases[0].start)
    return replace(statement.at(tree.Node(node.start, keyword.node.start)), f"from {module} ")


def with_targets(
    statement: Site, targets: Mapping[tree.Alias, str], rebinds: bool = False
) -> MaybeChange:
    """These names of a `from` statement are to import other dotted names.

    Each stays the variable that it is, unless the caller `rebinds` its uses.
    """
    node = statement.node
    assert isinstance(node, tree.ImportFrom)
    names: dict[str, list[str]] = {}
    for alias, target in targets.items():
        (module, _, name), bound = target.rpartition("."), alias.rename or alias.name
        names.setdefault(module, []).append(
            name if rebinds or name == bound else f"{name} as {bound}"
        )
    lines = [f"from {module} import {', '.join(each)}" for module, each in names.items()]
    if len(targets) == len(node.aliases) and len(lines) == 1:
        if not rebinds and all(
            target.endswith(f".{alias.name}") for alias, target in targets.items()
        ):
            return from_module(statement, *names)
        return replace(statement, *lines)
    if not has_own_lines(statement):
        return None
    gone = " ".join(str(node.aliases.index(alias)) for alias in targets)
    return transform_statement(statement, "split_import", gone, *lines, with_comment=True)

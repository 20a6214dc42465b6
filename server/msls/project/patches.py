"""What a file sets on MindSpore's modules and classes. Any other file may rely on it."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from msls.knowledge.libraries import PATCH_MINDSPORE, PATCHED_BY_LIBRARIES, REGISTERS_INITIALIZER
from msls.syntax import tree
from msls.syntax.bindings import targets_of
from msls.syntax.parser import ParsedModule
from msls.syntax.splitter import logical_lines

# Every file of a project is asked, so a scan picks the few lines that are worth parsing.
_MAY_ASSIGN = re.compile(r"\n[ \t]*(?!self\.)(\w+)(?:[ \t]*\.[ \t]*\w+)+[ \t]*=(?!=)")
_MAY_SET_BY_NAME = re.compile(r"setattr\s*\(\s*(\w+)")


def patches_in(text: str, imports: Collection[str], statements: str) -> list[str]:
    """Dotted names from `mindspore` on. A last part of `*` stands for any name.

    `imports` and `statements` are what a scan took for the file's imports.
    """
    words = {name.partition(".")[0] for name in imports}.intersection(PATCH_MINDSPORE)
    if "mindspore" in statements:
        owners = {*_MAY_ASSIGN.findall(text), *_MAY_SET_BY_NAME.findall(text)} - {"self"}
        if owners and (patched := owners.intersection(re.findall(r"\w+", statements))):
            words |= {"mindspore", *patched}
    registers = [REGISTERS_INITIALIZER] * _may_register_initializer(text, imports)
    if not words:
        return registers
    lines = (text[line.code : line.end].rstrip() for line in logical_lines(text))
    picked = (line for line in lines if _may_matter(line, words))
    body = ParsedModule("\n".join(picked) + "\n").body
    nodes = [node for statement in body for node in tree.walk(statement)]
    return sorted({*registers, *_patches(nodes)})


def _may_register_initializer(text: str, imports: Collection[str]) -> bool:
    module, _, name = REGISTERS_INITIALIZER.rpartition(".")
    return module in imports and f"{name}(" in text


def _may_matter(line: str, words: set[str]) -> bool:
    is_of_kind = "import" in line or "setattr" in line or _MAY_ASSIGN.match("\n" + line)
    return bool(is_of_kind) and any(word in line for word in words)


def _patches(nodes: list[tree.Node]) -> Iterator[str]:
    meanings = {"mindspore": "mindspore"}
    for node in nodes:
        prefix = f"{node.module}." if isinstance(node, tree.ImportFrom) else ""
        for alias in node.aliases if isinstance(node, (tree.Import, tree.ImportFrom)) else ():
            dotted = prefix + alias.name
            package = dotted.partition(".")[0]
            if package in PATCH_MINDSPORE:
                yield from PATCHED_BY_LIBRARIES
            elif package == "mindspore":
                meanings[alias.rename or alias.name] = dotted
    for node in nodes:
        for owner, path in _set_by(node):
            while isinstance(owner, tree.Attribute):
                path = f"{owner.name}.{path}"
                owner = owner.value
            if isinstance(owner, tree.Name) and owner.id in meanings:
                yield f"{meanings[owner.id]}.{path}"


def _set_by(node: tree.Node) -> Iterator[tuple[tree.Expr, str]]:
    yield from ((t.value, t.name) for t in targets_of(node) if isinstance(t, tree.Attribute))
    if not isinstance(node, tree.Call) or len(node.arguments) != 3:
        return
    if getattr(node.function, "id", getattr(node.function, "name", "")) == "setattr":
        owner, key, _ = (argument.value for argument in node.arguments)
        yield owner, str(key.value) if isinstance(key, tree.Constant) else "*"

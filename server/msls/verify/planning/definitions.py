"""The classes and functions at the top of a file."""

from __future__ import annotations

from collections.abc import Iterator

from msls.project.files import Files
from msls.project.source import Source
from msls.rules.finding import Span
from msls.syntax import tree


def definitions_in(source: Source) -> Iterator[tree.ClassDef | tree.FunctionDef]:
    for statement in source.module.body:
        for node in tree.walk_statements(statement):
            loaded = tree.loaded(node) if isinstance(node, tree.Stmt) else node
            if isinstance(loaded, (tree.ClassDef, tree.FunctionDef)):
                yield loaded


def enclosing_definition(files: Files, span: Span) -> tree.ClassDef | tree.FunctionDef | None:
    source = files.source(span.path)
    found = definitions_in(source) if source else ()
    return next((each for each in found if each.start <= span.start < each.end), None)

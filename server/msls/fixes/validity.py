"""Whether edited text is still code."""

from __future__ import annotations

import ast
import warnings

from msls.project.source import Source
from msls.text.data import json_document


def parses_as_well(before: Source, after: Source) -> bool:
    if before.is_data:
        return _is_valid_data(after)
    problems = before.module.problems()
    if len(after.module.problems()) > len(problems):
        return False
    return bool(problems) or _python_accepts(after.text) or not _python_accepts(before.text)


def _is_valid_data(source: Source) -> bool:
    from msls.text.yaml_documents import yaml_documents

    read = json_document if source.path.suffix == ".json" else yaml_documents
    return read(source.text) is not None


def _python_accepts(text: str) -> bool:
    """libcst lets some things pass that Python does not, such as a repeated keyword."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            compile(text, "<fixed>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True

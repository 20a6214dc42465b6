"""Runs the first use of an API in its documented example, in a process of its own."""

from __future__ import annotations

import ast
import doctest
import json
import os
import re
import signal
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import mindspore
import numpy as np

RAN = ""

_SECONDS = 20
_COMPUTES = re.compile(r"mindspore\.(?:ops|nn|mint|numpy|Tensor)\.(?!distributed)")
# An example that does any of these says nothing of this CPU, or would reach outside.
_NOT_RUN = re.compile(
    r"communication|distributed|\binit\(\)|set_device|device_target|http|download"
)


def run_example(api: str, docstring: str, keywords: Mapping[str, str]) -> str | None:
    """RAN, the error that the API raised, or None. `keywords` are added to its call."""
    try:
        examples = doctest.DocTestParser().get_examples(docstring)
        statements = [_calling(api, example.source, keywords) for example in examples]
    except (ValueError, SyntaxError):
        return None
    code, name = "\n".join(statements), api.rpartition(".")[2]
    if not _COMPUTES.match(api) or _NOT_RUN.search(code) or f".{name}(" not in code:
        return None
    outcome: str | None = in_child(lambda: _first_use(name, statements), _SECONDS)
    return outcome


def in_child(work: Callable[[], object], seconds: int) -> Any:
    """Its result, or None if it dies. A fork hangs once MindSpore has computed anything."""
    with tempfile.TemporaryDirectory() as folder:
        answer = Path(folder, "answer.json")
        child = os.fork()
        if child == 0:
            try:
                signal.alarm(seconds)
                os.chdir(folder)
                for stream in (1, 2):
                    os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
                answer.write_text(json.dumps(work()))
            finally:
                os._exit(0)
        os.waitpid(child, 0)
        return json.loads(answer.read_text()) if answer.exists() else None


def _first_use(name: str, statements: list[str]) -> str | None:
    """A use calls the name, or an object that was made from it."""
    mindspore.set_context(mode=mindspore.PYNATIVE_MODE, pynative_synchronize=True)
    scope = {"mindspore": mindspore, "ms": mindspore, "np": np, **vars(mindspore)}
    users = {name}
    for statement in statements:
        is_use = any(re.search(rf"\b{user}\(", statement) for user in users)
        before = dict(scope)
        try:
            exec(statement, scope)
            made = {key: value for key, value in scope.items() if before.get(key) is not value}
            for value in made.values():
                if isinstance(value, mindspore.Tensor):
                    str(value)
        except Exception as error:
            return f"{type(error).__name__}: {error}" if is_use else None
        holders = {key for key, value in made.items() if callable(value)}
        if is_use and not holders:
            return RAN
        users |= holders if is_use else set()
    return None


def _calling(api: str, statement: str, keywords: Mapping[str, str]) -> str:
    """The examples of `mint` often call it by an inner name, such as `ops.sort_ext`."""
    module, name = ast.parse(statement), api.rpartition(".")[2]
    for call in (node for node in ast.walk(module) if isinstance(node, ast.Call)):
        if re.fullmatch(rf"(.*\.)?{name}(_ext|Ext)?", ast.unparse(call.func)):
            call.keywords = [each for each in call.keywords if each.arg not in keywords]
            call.keywords += [ast.keyword(k, ast.Constant(text)) for k, text in keywords.items()]
            is_own = re.match(r"np\.|numpy\.|math\.|self\.", ast.unparse(call.func))
            if not api.startswith("mindspore.Tensor.") and (not is_own or ".numpy." in api):
                call.func = ast.parse(api, mode="eval").body
    return ast.unparse(module)

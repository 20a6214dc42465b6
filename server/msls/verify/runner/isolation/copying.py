"""Copies as much of the project as a budget allows. A copy is safe from any writer."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from .paths import is_of_a_tool
from .view import View, is_stub, make_stub, original_of

# MindSpore's compilers and Python write there on their own, and make them anew.
_LEFT_OUT = ("__pycache__", "kernel_meta")
# Folders that turn out too large may cost this many budgets of looking.
_LOOKS = 3


class Budget(NamedTuple):
    entries: int
    size: int


class _Survey:
    """What would be copied for `stubs`, and the originals that do not fit."""

    def __init__(self, stubs: list[str], budget: Budget) -> None:
        self.trees: dict[str, list[os.DirEntry[str]]] = {}
        self.left: list[str] = []
        files = []
        room, looks = budget.entries, budget.entries * _LOOKS
        for stub in stubs:
            original = original_of(stub)
            if os.path.isdir(original):
                tree = list(islice(_below(original), max(min(room, looks), 0) + 1))
                if len(tree) > min(room, looks):
                    looks -= max(len(tree), 1)
                    self.left.append(original)
                    continue
                room -= len(tree)
                self.trees[stub] = tree
                inside = (entry.path for entry in tree if entry.is_file(follow_symlinks=False))
                files += [(_size(path), path, stub + path[len(original) :]) for path in inside]
            elif os.path.isfile(original):
                files.append((_size(original), original, stub))
        self.copies: dict[str, str] = {}
        size = budget.size
        for each, original, path in sorted(files):
            size -= each
            if size >= 0 and len(self.copies) < budget.entries:
                self.copies[path] = original
            else:
                self.left.append(original)

    def carry_out(self, view: View) -> None:
        for stub, tree in self.trees.items():
            original = original_of(stub)
            os.unlink(stub)
            os.mkdir(stub)
            for entry in tree:
                path = stub + entry.path[len(original) :]
                if entry.is_symlink():
                    view.copy_link(entry.path, path)
                elif entry.is_dir() and not is_of_a_tool(entry.path):
                    os.mkdir(path)
                elif path not in self.copies:
                    make_stub(entry.path, path)
        for path, original in self.copies.items():
            with suppress(FileNotFoundError):
                os.unlink(path)
            try:
                shutil.copy2(original, path)
            except OSError:
                with suppress(FileNotFoundError):
                    os.unlink(path)
                make_stub(original, path)
                self.left += [original] * os.access(original, os.R_OK)


def copy_some(view: View, budget: Budget) -> list[str]:
    """Gives the originals that are still linked."""
    survey = _Survey([stub for stub in _stubs(view) if not is_of_a_tool(stub)], budget)
    survey.carry_out(view)
    return survey.left


def copy_all(view: View, budget: Budget) -> list[str]:
    """Copies nothing if there is something that does not fit, and gives that."""
    stubs = list(_stubs(view))
    survey = _Survey([stub for stub in stubs if not is_of_a_tool(stub)], budget)
    if survey.left:
        return survey.left
    survey.carry_out(view)
    # Even `git status` writes. A history that is too large is hidden.
    for stub in _stubs(view):
        if os.path.basename(stub) in (".git", ".hg"):
            history = _Survey([stub], budget)
            if history.left:
                os.unlink(stub)
            else:
                history.carry_out(view)
    return survey.left


def _stubs(view: View) -> Iterator[str]:
    pending = [view.base + region for region in view.regions]
    while pending:
        path = pending.pop()
        if not is_stub(path):
            if os.path.isdir(path) and not os.path.islink(path):
                pending += [os.path.join(path, name) for name in sorted(os.listdir(path))]
        elif os.path.basename(path) in _LEFT_OUT:
            os.unlink(path)
        else:
            yield path


def _below(folder: str) -> Iterator[os.DirEntry[str]]:
    """A folder comes before what is in it."""
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.name not in _LEFT_OUT:
                yield entry
                if entry.is_dir(follow_symlinks=False) and not is_of_a_tool(entry.path):
                    yield from _below(entry.path)


def _size(path: str) -> int:
    try:
        return os.path.getsize(path)
    except OSError:
        return 0

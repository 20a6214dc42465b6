"""The files of one revision of MindSpore's git repository. Nothing in them is run."""

from __future__ import annotations

import re
import subprocess
from functools import cache
from pathlib import Path


class Repository:
    def __init__(self, folder: Path) -> None:
        self._git = ["git", "-C", str(folder)]
        self._reader = subprocess.Popen(
            [*self._git, "cat-file", "--batch"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self.text = cache(self._text)

    def lines(self, *arguments: str) -> list[str]:
        return subprocess.check_output([*self._git, *arguments], encoding="utf-8").splitlines()

    def _text(self, blob: str) -> str:
        requests, answers = self._reader.stdin, self._reader.stdout
        assert requests is not None
        assert answers is not None
        requests.write(f"{blob}\n".encode())
        requests.flush()
        size = int(answers.readline().split()[2])
        return answers.read(size + 1)[:-1].decode("utf-8-sig", "replace")


class Checkout:
    def __init__(self, repository: Repository, revision: str) -> None:
        self.repository = repository
        listing = repository.lines("ls-tree", "-r", revision, "mindspore", "docs/api/api_python")
        self.blobs = {line.partition("\t")[2]: line.split()[2] for line in listing}

    def paths(self, pattern: str) -> list[str]:
        return list(filter(re.compile(pattern).fullmatch, self.blobs))

    def texts(self, pattern: str) -> list[str]:
        return [self.repository.text(self.blobs[path]) for path in self.paths(pattern)]

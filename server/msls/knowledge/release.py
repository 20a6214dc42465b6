"""MindSpore releases, and which of them were measured."""

from __future__ import annotations

import re
from typing import NamedTuple

Version = tuple[int, int]

MEASURED: tuple[Version, ...] = ((2, 0), (2, 5), (2, 6), (2, 7), (2, 8), (2, 9), (2, 10))
# Measured on a nightly build, which is some weeks older than the release.
NIGHTLY: tuple[Version, ...] = ((2, 5), (2, 6))
# Their names and signatures were read from the published release, which was not run.
DOCUMENTED: tuple[Version, ...] = ((2, 1), (2, 2), (2, 3), (2, 4), *NIGHTLY)
NEWEST = MEASURED[-1]

_RELEASE = re.compile(r"v?(\d{1,3})\.(\d{1,3})(?:\.\d+)?(?:[-.]?[a-z]+\.?\d*)*(?:\+[\w.]+)?")


class Release(NamedTuple):
    """`guessed` means that nothing said which release the user has."""

    version: Version
    label: str
    guessed: bool = False

    @property
    def is_later_patch(self) -> bool:
        """Such as 2.7.1, which has names that the measured 2.7.0 lacks."""
        return re.match(r"\d+\.\d+\.0*[1-9]", self.label) is not None

    @property
    def is_preview(self) -> bool:
        """Such as 2.3.0rc1, which may still have what the release before it had."""
        return re.match(r"\d+\.\d+(?:\.0)?[-.]?(?:a|b|rc|dev)", self.label) is not None

    @property
    def neighbours(self) -> tuple[Version, ...]:
        """The measured releases that this one may behave like, the newer one first."""
        return neighbours_among(self.version, MEASURED)


def neighbours_among(version: Version, known: tuple[Version, ...]) -> tuple[Version, ...]:
    older = [each for each in known if each <= version][-1:]
    newer = [each for each in known if each >= version][:1]
    return tuple(dict.fromkeys(newer + older))


def parse_release(text: str) -> Release | None:
    match = _RELEASE.fullmatch(text.strip())
    return Release((int(match[1]), int(match[2])), match.group().lstrip("v")) if match else None


def label_of(version: Version) -> str:
    return f"{version[0]}.{version[1]}"


def version_of(label: str) -> Version:
    major, minor = label.split(".")
    return int(major), int(minor)


GUESSED = Release(NEWEST, label_of(NEWEST), guessed=True)

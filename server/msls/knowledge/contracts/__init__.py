"""What MindSpore's callables refuse, as `scripts/contracts` measured it. See docs/contracts.md."""

from __future__ import annotations

from functools import cache

from msls.knowledge.contracts.tables import contracts_in, measured
from msls.knowledge.release import Release, Version, neighbours_among


@cache
def witnesses(release: Release, name: str) -> tuple[Version, ...]:
    """The measured releases that must all refuse a call before it is reported, nearest first.

    A release in which this callable was not measured is passed over, like one without a table.
    """
    known = tuple(version for version in measured() if contracts_in(version, name))
    around = neighbours_among(release.version, known)
    if release.is_later_patch and around == (release.version,):
        return (*around, *[version for version in known if version > release.version][:1])
    return around


def is_enclosed(release: Release, versions: tuple[Version, ...]) -> bool:
    """Whether the release is one of these, or lies between them."""
    return min(versions) <= release.version <= max(versions)

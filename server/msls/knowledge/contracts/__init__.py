"""What MindSpore's callables refuse, as `scripts/contracts` measured it. See docs/contracts.md."""

from __future__ import annotations

from functools import cache

from msls.knowledge.contracts.tables import Contract, contracts_in, measured_in
from msls.knowledge.release import Release, Version, neighbours_among

# From this release on, most operators are bound and checked by other code than before.
_REWRITTEN = (2, 7)


@cache
def witnesses(release: Release, name: str) -> tuple[Version, ...]:
    """The measured releases that must all refuse a call before it is reported, nearest first.

    A release in which this callable was not measured is passed over, like one without a table.
    """
    known, version = measured_in(name), release.version
    around = neighbours_among(version, known)
    if release.is_later_patch and around == (version,):
        return (version, *[later for later in known if later > version][:1])
    is_alike = all(min(each, version) >= _REWRITTEN for each in around)
    return around if around and (is_alike or is_enclosed(release, around)) else ()


@cache
def contracts_for(release: Release, name: str) -> tuple[Contract, ...]:
    """Those of the nearest witness, one for each form of call."""
    versions = witnesses(release, name)
    return contracts_in(versions[0], name) if versions else ()


def is_enclosed(release: Release, versions: tuple[Version, ...]) -> bool:
    """Whether the release is one of these, or lies between them."""
    return min(versions) <= release.version <= max(versions)

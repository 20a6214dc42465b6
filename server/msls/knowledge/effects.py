"""How the effect of a piece of code depends on release and mode."""

from __future__ import annotations

from collections.abc import Mapping
from enum import Enum, IntEnum

from msls.knowledge.release import MEASURED, NIGHTLY, Release, Version, neighbours_among, version_of

_FINAL = tuple(version for version in MEASURED if version not in NIGHTLY)


class Effect(IntEnum):
    FINE = 0
    WRONG = 1
    RAISES = 2


class Mode(Enum):
    GRAPH = "graph"
    PYNATIVE = "pynative"
    UNKNOWN = "unknown"

    __hash__ = object.__hash__  # Enum's own is written in Python

    @property
    def possibilities(self) -> tuple[Mode, ...]:
        return (Mode.GRAPH, Mode.PYNATIVE) if self is Mode.UNKNOWN else (self,)


class Behaviour:
    """From each release on, the effect in both modes, or a (graph, PyNative) pair.

    A step at a measured release happened at some time since the measured release before it.
    A step at any other release is a turning point from MindSpore's documentation.

    The nightly builds count as measured only if a step names one of them. So a change that was
    seen to come with 2.7 repeats the old effect for 2.6.
    """

    def __init__(self, steps: Mapping[str, Effect | tuple[Effect, Effect]]) -> None:
        self._steps = sorted(
            (version_of(label), effect if isinstance(effect, tuple) else (effect, effect))
            for label, effect in steps.items()
        )
        is_dated = any(since in NIGHTLY for since, _ in self._steps)
        self._measured = MEASURED if is_dated else _FINAL
        self._possible: dict[tuple[Release, Mode], set[Effect]] = {}

    def at(self, version: Version, mode: Mode) -> Effect:
        reached = [pair for since, pair in self._steps if since <= version] or [self._steps[0][1]]
        return reached[-1][mode is Mode.PYNATIVE]

    def neighbours(self, release: Release) -> tuple[Version, ...]:
        """The releases around this one on which it was run, the newer one first."""
        return neighbours_among(release.version, self._measured)

    def possible(self, release: Release, mode: Mode) -> set[Effect]:
        """Every effect that the code may have, given what is known of release and mode."""
        if (release, mode) not in self._possible:
            self._possible[release, mode] = self._work_out(release, mode)
        return self._possible[release, mode]

    def _work_out(self, release: Release, mode: Mode) -> set[Effect]:
        versions = list(MEASURED) if release.guessed else [release.version]
        following = self.neighbours(release)[0]
        between = [since for since, _ in self._steps if release.version < since < following]
        if not between:
            versions.append(following)
        return {self.at(v, each) for v in versions for each in mode.possibilities}

    def holds(self, release: Release, mode: Mode) -> bool:
        """Whether the code surely misbehaves on this release, be the release only a guess."""
        return Effect.FINE not in self.possible(release._replace(guessed=False), mode)

    @property
    def depends_on_release(self) -> bool:
        return len({pair for _, pair in self._steps}) > 1

    @property
    def depends_on_mode(self) -> bool:
        return any(graph != pynative for _, (graph, pynative) in self._steps)

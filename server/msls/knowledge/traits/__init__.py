"""One record for each API of which something is written by hand, found by canonical name."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache

from msls.knowledge.traits import functions, layers, windows
from msls.knowledge.traits.record import NORMALISATIONS, Flow, Kind, Library, Traits

__all__ = [
    "DECLARED",
    "NORMALISATIONS",
    "Flow",
    "Kind",
    "Library",
    "Traits",
    "apis_of",
    "apis_where",
    "traits_of",
]

DECLARED = [*layers.RECORDS, *windows.RECORDS, *functions.RECORDS]

_BY_NAME = dict(DECLARED)
_NOTHING_KNOWN = Traits()
# Inner packages come first.
_LIBRARIES = {
    "mindspore.mint.": Library.MINT,
    "mindspore.numpy.": Library.MINDSPORE_NUMPY,
    "mindspore.": Library.MINDSPORE,
    "numpy.": Library.NUMPY,
}
_ARRAY_CLASSES = ("mindspore.Tensor", "numpy.ndarray")
_LAYER_MODULES = ("mindspore.nn", "mindspore.mint.nn")


@lru_cache(maxsize=8192)
def traits_of(name: str) -> Traits:
    """A name that is not declared has the defaults."""
    home, _, short_name = name.rpartition(".")
    libraries = (library for package, library in _LIBRARIES.items() if name.startswith(package))
    return _BY_NAME.get(name, _NOTHING_KNOWN)._replace(
        short_name=short_name,
        library=next(libraries, Library.OTHER),
        is_method=home in _ARRAY_CLASSES,
        is_layer=home in _LAYER_MODULES,
    )


def apis_where(holds: Callable[[Traits], object]) -> list[str]:
    """By what is declared of them."""
    return [name for name, traits in DECLARED if holds(traits)]


def apis_of(*kinds: Kind, is_layer: bool | None = None) -> list[str]:
    names = [name for name, traits in DECLARED if traits.kind in kinds]
    return names if is_layer is None else [n for n in names if traits_of(n).is_layer is is_layer]

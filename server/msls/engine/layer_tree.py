"""A network's layers with their outputs and parameter counts."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from msls.interpreter.state.cells import named_children
from msls.interpreter.state.layers import builtin_name, settings_of
from msls.knowledge.api import CELL
from msls.knowledge.traits import traits_of
from msls.operators import OPERATORS
from msls.operators.weights import trainable_shapes
from msls.values.base import Unknown, Value
from msls.values.dimensions import Shape, product
from msls.values.join import join_all
from msls.values.notation import notation_of
from msls.values.objects import CONTENT, Instance, content_of
from msls.values.tensors import Tensor

_MAX_DEPTH = 64
_MAX_ALTERNATIVES = 3


class Count(NamedTuple):
    """Unless `is_complete`, there may be more."""

    number: int
    is_complete: bool


class Layer(NamedTuple):
    """`outputs` has one value for each time that the layer is seen to run."""

    name: str
    kind: str
    outputs: Sequence[Value]
    parameters: Count
    children: list[Layer]

    @property
    def tensor(self) -> Tensor | None:
        """What all of its outputs have in common."""
        joined = join_all(self.outputs)
        return joined if isinstance(joined, Tensor) else None

    @property
    def notations(self) -> list[str]:
        return list(dict.fromkeys(notation_of(output) or "?" for output in self.outputs))

    def descendants(self) -> Iterator[Layer]:
        for child in self.children:
            yield child
            yield from child.descendants()


def alternatives(notations: list[str]) -> str:
    """The shapes that one place has in different calls."""
    hidden = len(notations) - _MAX_ALTERNATIVES
    return " | ".join(notations[:_MAX_ALTERNATIVES] + [f"+{hidden}"] * (hidden > 0))


def layer_tree(network: Instance, outputs: Mapping[Instance, Sequence[Value]]) -> Layer:
    """A Cell or a Parameter that is shared appears once, where it is first met."""
    seen: set[Value] = set()

    def visit(name: str, cell: Instance, depth: int) -> Layer:
        seen.add(cell)
        shapes = _own_shapes(cell, seen)
        children = [
            visit(f"{name}.{key}" if name else key, child, depth + 1)
            for key, child in (named_children(cell) if depth < _MAX_DEPTH else ())
            if child not in seen
        ]
        sizes = [None if shape is None else product(shape) for shape in shapes]
        counts = [Count(size, True) if isinstance(size, int) else Count(0, False) for size in sizes]
        counts += [child.parameters for child in children]
        total = Count(sum(c.number for c in counts), all(c.is_complete for c in counts))
        return Layer(name, cell.class_name, outputs.get(cell, ()), total, children)

    return visit("", network, 0)


def _own_shapes(cell: Instance, seen: set[Value]) -> list[Shape]:
    """Those of its trainable Parameters, with None for whatever may hide more."""
    shapes: list[Shape] = []
    for name, held in cell.slots.items():
        content = content_of(held)
        if name == CONTENT and content is not None and content.items is None:
            shapes.append(None)
        for value in (content.items if content else None) or (held,):
            if isinstance(value, Tensor) and value.is_trainable and value not in seen:
                seen.add(value)
                shapes.append(value.shape)
            elif (
                isinstance(value, Unknown)
                and (name == CONTENT or value is held)
                and name != "training"
            ):
                shapes.append(None)
    name, settings = builtin_name(cell), settings_of(cell)
    layer = traits_of(name)
    if name == CELL or CONTENT in cell.slots:
        return shapes
    built_in = None if settings is None else trainable_shapes(layer, settings)
    if built_in is None:
        return shapes if name in OPERATORS else [*shapes, None]
    # A weight that was assigned takes the place of the layer's own.
    replaced = any(key in cell.slots for key in layer.weights[:1])
    return [*shapes, *built_in[replaced:]]

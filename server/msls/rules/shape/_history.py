"""How a size arose: the steps that changed it on a tensor's way here."""

from __future__ import annotations

from msls.knowledge.traits import Kind, traits_of
from msls.rules.report import Note
from msls.text.language import Text
from msls.values.dimensions import Dim, describe, product
from msls.values.tensors import Derivation, Tensor, steps_before

_MADE = Text("a tensor of shape {shape} comes from here", "形状为 {shape} 的张量来自此处")
_TURNS = Text("`{operator}` turns {before} into {after}", "`{operator}` 把 {before} 变为 {after}")
_GIVES = Text("`{operator}` gives {after}", "`{operator}` 给出 {after}")
_SURPRISES = Text(
    "{operator} {surprise}, so {before} became {after}",
    "{operator} {surprise}，因此 {before} 变成了 {after}",
)


_KEEPS = Text(
    "{operator} {surprise}, so {before} stayed as it was",
    "{operator} {surprise}，因此 {before} 保持不变",
)


def shape_text(tensor: Tensor) -> str:
    is_partial = tensor.shape is None and tensor.last is not None
    return f"(…, {tensor.last})" if is_partial else describe(tensor.shape)


def kind_of(step: Derivation) -> Kind:
    return traits_of(step.operator).kind


def _sizes(tensor: Tensor) -> tuple[Dim, ...]:
    return (tensor.last,) if tensor.shape is None else tensor.shape


def _changes(made: Tensor, step: Derivation, size: Dim) -> bool:
    if size is None:
        return all(_sizes(source) != _sizes(made) for source in step.inputs)
    return all(_sizes(source).count(size) < _sizes(made).count(size) for source in step.inputs)


def step_that_made(tensor: Tensor, size: Dim) -> tuple[Tensor, Derivation] | None:
    """Where an axis got `size`; with None, where the shape last changed."""
    steps = steps_before(tensor)
    return next((each for each in steps if each[1].operator and _changes(*each, size)), None)


def merged_axes(tensor: Tensor, size: Dim) -> tuple[Dim, ...]:
    """The axes that were flattened to give `size`, if any were."""
    found = step_that_made(tensor, size)
    if found is None or kind_of(found[1]) is not Kind.RESHAPE:
        return ()
    shape = found[1].inputs[0].shape or () if found[1].inputs else ()
    tails = (shape[first:] for first in reversed(range(len(shape) - 1)))
    return next(
        (tail for tail in tails if product(tail) == size and tail.count(1) < len(tail) - 1), ()
    )


def history(tensor: Tensor, size: Dim = None, spatial: bool = False) -> list[Note]:
    """`spatial` asks for the defaults of convolutions and pools that shaped the map, too."""
    found = step_that_made(tensor, size)
    notes: list[Note] = []
    if found is None:
        first = [tensor, *(step.inputs[0] for _, step in steps_before(tensor) if step.inputs)][-1]
        notes.append((first.origin, _MADE.format(shape=shape_text(first))))
    else:
        made, step = found
        source = step.inputs[0] if len(step.inputs) == 1 else None
        message = _TURNS if source and source.shape is not None else _GIVES
        before = source and shape_text(source)
        notes.append(
            (
                step.site,
                message.format(
                    operator=traits_of(step.operator).short_name,
                    before=before,
                    after=shape_text(made),
                ),
            )
        )
    surprises = _surprises(tensor) if spatial else []
    return [note for note in notes if all(note[0] != at for at, _ in surprises)] + surprises


def _surprises(tensor: Tensor) -> list[Note]:
    """The latest of each kind."""
    notes: dict[Text, Note] = {}
    for made, step in steps_before(tensor):
        if step.surprise and step.inputs and made.shape and step.inputs[0].shape:
            before, after = (
                "×".join(map(str, (t.shape or ())[2:])) for t in (step.inputs[0], made)
            )
            if "None" not in before + after:
                text = (_KEEPS if before == after else _SURPRISES).format(
                    operator=traits_of(step.operator).short_name,
                    surprise=step.surprise,
                    before=before,
                    after=after,
                )
                notes.setdefault(step.surprise, (step.site, text))
    return list(notes.values())

"""What the transforms of labels, text and sound make of one sample."""

from __future__ import annotations

from collections.abc import Callable

from msls.interpreter.facts.data_sets import Complaint
from msls.interpreter.models.data_sets.samples import is_given
from msls.interpreter.models.data_sets.vision import Use
from msls.interpreter.state.data_sets import Column, Raggedness
from msls.knowledge import transforms
from msls.knowledge.dtypes import FLOATS
from msls.operators.registry import dims_of, dtype_of
from msls.values.dimensions import Dim, add, ceil_divide, example_of, floor_divide, multiply
from msls.values.objects import items_of
from msls.values.plain import as_int
from msls.values.tensors import as_number


def _cast(use: Use) -> Column:
    dtype = dtype_of(use.transform.call.get(0, "data_type", "output_type"))
    return use.changed._replace(dtype=dtype, is_pil=False)


def _one_hot(use: Use) -> Column:
    shape, dtype = use.sample.shape, use.sample.dtype
    if not use.transform.legacy and (
        dtype in FLOATS or sum(isinstance(size, int) and size > 1 for size in shape or ()) > 1
    ):
        raise use.refusal(Complaint.NO_LABEL)
    classes = as_int(use.transform.call.get(0, "num_classes"))
    if classes and use.sample.classes and use.sample.classes[0] > classes > 0:
        raise use.refusal(Complaint.TOO_FEW_CLASSES, needed=use.sample.classes[0])
    smoothing = use.transform.call.get(1, "smoothing_rate")
    dtype = dtype if smoothing is None or as_number(smoothing) == 0 else None
    # Axes of one are dropped, so the last batch may lose its own.
    may_vary = shape is None or any(s is None or (s != 1 and example_of(s) == 1) for s in shape)
    kept = None if may_vary else tuple(size for size in shape or () if size != 1)
    return Column("", None if kept is None else (*kept, classes), dtype, use.transform.origin)


def _pad_end(use: Use) -> Column:
    sizes, shape = items_of(use.setting("pad_shape")), use.sample.shape
    if shape == ():
        return use.sample
    padded = dims_of(sizes) if sizes and (shape is None or len(shape) == len(sizes)) else None
    return use.changed._replace(shape=padded, raggedness=None)


def _tokenize(use: Use) -> Column:
    return Column("", (None,), "str", use.transform.origin, raggedness=Raggedness.FILES)


def _with_last(use: Use, *sizes: Dim) -> Column:
    shape = use.sample.shape
    return use.changed._replace(shape=(*shape[:-1], *sizes) if shape else None)


def _length(use: Use) -> Dim:
    return use.sample.shape[-1] if use.sample.shape else None


def _truncate(use: Use) -> Column:
    length, most = _length(use), as_int(use.setting("max_seq_len"))
    kept = min(length, most) if isinstance(length, int) and most else None
    # All rows may be long enough to be cut.
    return _with_last(use, kept)._replace(raggedness=None)


def _spectrum(bands: str | None) -> Callable[[Use], Column]:
    def effect(use: Use) -> Column:
        call, points = use.transform.call, as_int(use.setting("n_fft"))
        window, hop = use.setting("win_length"), use.setting("hop_length")
        step = floor_divide(as_int(window) if is_given(window) else points, 2)
        step = as_int(hop) if is_given(hop) else step
        unusual = {"pad", "center", "onesided", "power", "melkwargs"} & call.keywords.keys()
        if unusual or len(call.positional) > 3 or not call.is_complete:
            return Column("", origin=call.site)
        frames = add(floor_divide(_length(use), step), 1)
        rows = as_int(use.setting(bands)) if bands else add(floor_divide(points, 2), 1)
        return _with_last(use, rows, frames)

    return effect


def _resample(use: Use) -> Column:
    old, new = as_number(use.setting("orig_freq")), as_number(use.setting("new_freq"))
    if not (isinstance(old, int) and isinstance(new, int) and old > 0):
        return _with_last(use, None)
    return _with_last(use, ceil_divide(multiply(_length(use), new), old))


EFFECTS: dict[str, Callable[[Use], Column]] = {
    **dict.fromkeys(transforms.FILTER_SOUND, lambda use: use.sample),
    **dict.fromkeys(transforms.TOKENIZERS, _tokenize),
    "TypeCast": _cast,
    "ToType": _cast,
    "OneHot": _one_hot,
    "OneHotOp": _one_hot,
    "PadEnd": _pad_end,
    "Lookup": lambda use: use.changed._replace(dtype=dtype_of(use.setting("data_type"))),
    "ToNumber": _cast,
    "Truncate": _truncate,
    "AddToken": lambda use: _with_last(use, add(_length(use), 1)),
    "Spectrogram": _spectrum(None),
    "MelSpectrogram": _spectrum("n_mels"),
    "MFCC": _spectrum("n_mfcc"),
    "Resample": _resample,
}

"""What a vision transform makes of one picture, and which pictures it refuses."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from msls.interpreter.facts.data_sets import Complaint, PixelsScaled, SampleRefused
from msls.interpreter.models.data_sets.samples import MAX_CHANNELS, is_given, sizes_of
from msls.interpreter.models.machine import MindSporeMachine
from msls.interpreter.state.data_sets import Column, Layout
from msls.interpreter.state.transforms import Transform
from msls.knowledge import transforms
from msls.knowledge.behaviours import ALWAYS_RAISES, ALWAYS_WRONG
from msls.knowledge.effects import Behaviour
from msls.knowledge.transforms import Form
from msls.operators.registry import dtype_of
from msls.values.base import UNKNOWN, Site, Value
from msls.values.constants import truth_of
from msls.values.dimensions import Dim, add
from msls.values.objects import items_of
from msls.values.plain import as_int, as_str, scalar_kind
from msls.values.tensors import as_number

# A mean above this is one of pixels that go up to 255.
_MAX_UNIT_MEAN = 2
# The shape and the dtype of a file that NumPy has read.
_BYTES = ((None,), "uint8")


class RefusedError(Exception):
    """Nothing is known of the result, as the transform raises or makes nonsense."""


class Use(NamedTuple):
    """One transform meeting one sample."""

    machine: MindSporeMachine
    transform: Transform
    sample: Column

    def setting(self, name: str) -> Value:
        return self.transform.settings.get(name, UNKNOWN)

    def refusal(
        self, complaint: Complaint, behaviour: Behaviour = ALWAYS_RAISES, needed: object = ""
    ) -> RefusedError:
        fact = SampleRefused(complaint, self.transform, self.sample, behaviour, str(needed))
        self.machine.emit(fact)
        return RefusedError()

    @property
    def changed(self) -> Column:
        return self.sample._replace(origin=self.transform.origin)

    @property
    def is_channels_first(self) -> bool:
        shape = self.sample.shape
        if shape is None or len(shape) != 3 or self.sample.layout is not Layout.CHW:
            return False
        return not isinstance(shape[2], int) or shape[2] > MAX_CHANNELS


def _forms_of(use: Use) -> Sequence[Form]:
    """Those that the sample may have. None are listed where it may have others too."""
    shape, dtype = use.sample.shape, use.sample.dtype
    if use.sample.is_pil:
        return (Form.PIL,)
    if shape is None:
        return ()
    if len(shape) < 3:
        return (Form.GREY if len(shape) == 2 else Form.ENCODED,)
    if len(shape) > 3:
        return (Form.BATCH,) if len(shape) == 4 and shape[3] == 3 else ()
    if use.is_channels_first:
        by_dtype = (Form.CHW, Form.CHW_FLOAT)
    elif shape[2] == 3 and dtype == "int64":
        return (Form.HWC_INT64,)
    elif shape[2] == 3:
        by_dtype = (Form.HWC, Form.HWC_FLOAT)
    else:
        return (Form.ONE_CHANNEL,) if shape[2] == 1 and dtype == "uint8" else ()
    return by_dtype[:1] if dtype == "uint8" else by_dtype[1:] if dtype == "float32" else by_dtype


def check_form(use: Use) -> None:
    key, name, sample, forms = use.transform.key, use.transform.name, use.sample, _forms_of(use)
    if name == "Decode" or name == "RandomCropDecodeResize":
        if sample.is_pil or len(sample.shape or ()) > 1:
            is_batched = sample.layout is Layout.ENCODED
            raise use.refusal(Complaint.BATCHED if is_batched else Complaint.DECODED)
        return
    behaviour = transforms.refusal(key, *forms) if forms else None
    if behaviour is None:
        is_spatial = name in transforms.MOVE_PIXELS or name in _SPATIAL
        if use.is_channels_first and is_spatial:
            raise use.refusal(Complaint.CHANNELS_FIRST, ALWAYS_WRONG)
        return
    if forms[0] is Form.ENCODED:
        is_encoded = sample.layout is Layout.ENCODED or (sample.shape, sample.dtype) == _BYTES
        complaint = Complaint.ENCODED if is_encoded else Complaint.NO_PICTURE
    elif forms[0] is Form.PIL:
        complaint = Complaint.NEEDS_ARRAY
    elif forms[0] is Form.BATCH:
        complaint = Complaint.BATCHED
    elif transforms.takes(key, Form.PIL) and not transforms.takes(key, Form.HWC):
        complaint = Complaint.NEEDS_PIL
    elif use.is_channels_first and transforms.takes(key, Form.HWC):
        complaint = Complaint.CHANNELS_FIRST
    elif forms[0] in (Form.HWC_FLOAT, Form.HWC_INT64) and transforms.takes(key, Form.HWC):
        complaint = Complaint.NEEDS_UINT8
    elif forms[0] in (Form.GREY, Form.ONE_CHANNEL) and transforms.takes(key, Form.HWC):
        raise use.refusal(Complaint.CHANNEL_COUNT, behaviour, 3)
    else:
        return
    raise use.refusal(complaint, behaviour)


def _pair(size: Value) -> tuple[Dim, Dim]:
    items = items_of(size) or (size, size)
    height, width = (as_int(items[0]), as_int(items[1])) if len(items) == 2 else (None, None)
    return (height, width) if (height or 1) > 0 and (width or 1) > 0 else (None, None)


def _sized(use: Use, height: Dim, width: Dim) -> Column:
    sample = use.changed._replace(shorter_side=None, raggedness=None)
    shape = sample.shape
    if shape is None or len(shape) < 2:
        return sample._replace(shape=None, presumed=(height, width, sample.presumed[2]))
    sizes = (height, width) if len(shape) == 2 else (*shape[:-3], height, width, shape[-1])
    return sample._replace(shape=sizes)


def _decode(use: Use) -> Column:
    origin = use.transform.call.site
    is_old_python = use.transform.legacy == "py_transforms"
    to_pil = is_old_python or (not use.transform.legacy and truth_of(use.setting("to_pil")))
    if to_pil is None:
        return Column("", origin=origin)
    return use.changed._replace(
        shape=(None, None, 3), dtype="uint8", layout=Layout.HWC, white=(255, origin), is_pil=to_pil
    )


def _decode_and_crop(use: Use) -> Column:
    decoded = use.changed._replace(shape=(None, None, 3), dtype="uint8", layout=Layout.HWC)
    white = (255, use.transform.call.site)
    return _crop(use._replace(sample=decoded._replace(white=white)))


def _resize(use: Use) -> Column:
    size = use.setting("size")
    if scalar_kind(size) != "int":
        return _sized(use, *_pair(size))
    shorter, (height, width, _) = as_int(size), sizes_of(use.sample)
    if shorter and shorter > 0 and isinstance(height, int) and isinstance(width, int):
        longer, rest = divmod(shorter * max(height, width), max(min(height, width), 1))
        # Releases round in different ways.
        sides = (shorter, None if rest else longer)
        resized = _sized(use, *(sides if height <= width else sides[::-1]))
    else:
        resized = _sized(use, None, None)
    return resized._replace(shorter_side=shorter, raggedness=use.sample.raggedness)


def _crop(use: Use) -> Column:
    return _sized(use, *_pair(use.setting("size")))


def _padding(value: Value) -> tuple[Dim, Dim]:
    """What is added to the height and to the width."""
    amounts = [as_int(item) for item in items_of(value) or (value,)]
    if len(amounts) not in (1, 2, 4):
        return None, None
    left, top, right, bottom = amounts * (4 // len(amounts))
    return add(top, bottom), add(left, right)


def _crop_within(use: Use, margins: tuple[Dim, Dim]) -> Column:
    """`margins` are added to the picture's sides before the crop must fit."""
    sides, wanted = sizes_of(use.sample)[:2], _pair(use.setting("size"))
    if sides == (None, None) and margins[0] == margins[1] and wanted[0] == wanted[1]:
        sides = (use.sample.shorter_side, None)
    for side, margin, size in zip(sides, margins, wanted):
        room = add(side, margin)
        if isinstance(room, int) and isinstance(size, int) and size > room:
            raise use.refusal(Complaint.TOO_SMALL, needed=f"{wanted[0]}×{wanted[1]}")
    return _crop(use)


def _random_crop(use: Use) -> Column:
    if truth_of(use.setting("pad_if_needed")) is not False:
        return _crop(use)
    padding = use.setting("padding")
    return _crop_within(use, _padding(padding) if is_given(padding) else (0, 0))


def _crop_at(use: Use) -> Column:
    corner = [as_int(item) for item in items_of(use.setting("coordinates")) or ()]
    top, left = corner if len(corner) == 2 else (None, None)
    return _crop_within(use, (top and -top, left and -left))


def _pad(use: Use) -> Column:
    (height, width, _), added = sizes_of(use.sample), _padding(use.setting("padding"))
    padded = _sized(use, add(height, added[0]), add(width, added[1]))
    return padded._replace(raggedness=use.sample.raggedness)


def _rotate(use: Use) -> Column:
    return use.sample if truth_of(use.setting("expand")) is False else _sized(use, None, None)


def _with_channels(picture: Column, channels: Dim) -> Column:
    height, width, _ = sizes_of(picture)
    shape = None if channels is None else (height, width, channels)[: 2 if channels == 1 else 3]
    return picture._replace(shape=shape, presumed=(height, width, channels))


def _grey(use: Use) -> Column:
    return _with_channels(use.changed, as_int(use.setting("num_output_channels")))


def _to_pil(use: Use) -> Column:
    picture = use.sample._replace(is_pil=True)
    return _with_channels(picture, sizes_of(picture)[2])


def _channels_first(use: Use, keeps_grey: bool) -> Column:
    sample, (height, width, channels) = use.changed, sizes_of(use.sample)
    has_channels = len(sample.shape) == 3 if sample.shape is not None else channels is not None
    if keeps_grey and not has_channels:
        # Its sides may be in either place now.
        return use.sample._replace(presumed=(None, None, None))
    return sample._replace(shape=(channels, height, width), layout=Layout.CHW)


def _check_white(use: Use, expected: int) -> None:
    if use.sample.white is not None and use.sample.white[0] != expected:
        use.machine.emit(PixelsScaled(use.transform, use.sample, expected))


def _divided(use: Use) -> tuple[int, Site] | None:
    """The white of a picture that is divided by 255. Any of uint8 is then at most 1."""
    white = use.sample.white
    is_full = white[0] == 255 if white else use.sample.dtype == "uint8"
    return (1, use.transform.call.site) if is_full else None


def _to_tensor(use: Use) -> Column:
    _check_white(use, 255)
    given = use.transform.call.get(0, "output_type")
    return _channels_first(use, keeps_grey=False)._replace(
        dtype=dtype_of(given) if given else "float32",
        white=_divided(use),
    )


def _rescale(use: Use) -> Column:
    factor, shift = as_number(use.setting("rescale")), as_number(use.setting("shift"))
    white = use.sample.white
    is_to_unit = factor is not None and 254 < 1 / (factor or 1) < 257 and shift == 0
    if is_to_unit:
        _check_white(use, 255)
    if not (factor == 1 and shift == 0):
        white = _divided(use) if is_to_unit else None
    return use.changed._replace(dtype="float32", white=white)


def _is_channels_last(use: Use) -> bool | None:
    if use.transform.legacy:
        return use.transform.legacy == "c_transforms"
    return truth_of(use.setting("is_hwc"))


def _normalize(use: Use) -> Column:
    sample, is_last = use.sample, _is_channels_last(use)
    means = [as_number(mean) for mean in items_of(use.setting("mean")) or ()]
    shape, count = sample.shape, len(means)
    if shape is not None and len(shape) in (2, 3) and count > 1 and is_last is not None:
        channels = 1 if len(shape) == 2 else shape[2 if is_last else 0]
        other = len(shape) == 3 and shape[0 if is_last else 2] == count
        is_turned = other and sample.layout is (Layout.CHW if is_last else Layout.HWC)
        if channels != count and (isinstance(channels, int) or is_turned):
            turned = Complaint.CHANNELS_FIRST if is_last else Complaint.CHANNELS_LAST
            raise use.refusal(turned if other else Complaint.CHANNEL_COUNT, needed=count)
    deviations = [as_number(each) or 0 for each in items_of(use.setting("std")) or ()]
    if means and all(mean is not None and mean > _MAX_UNIT_MEAN for mean in means):
        _check_white(use, 255)
    elif deviations and all(0 < (each or 0) < 1 for each in (*means, *deviations)):
        _check_white(use, 1)
    if shape is None and count > 1 and is_last:
        sample = sample._replace(presumed=(*sample.presumed[:2], count))
    elif shape is not None and len(shape) == 3 and count > 1 and is_last is not None:
        sample = sample._replace(shape=(*shape[:2], count) if is_last else (count, *shape[1:]))
    is_same = sample.dtype == "float32"
    origin = sample.origin if is_same else use.transform.origin
    return sample._replace(dtype="float32", white=None, origin=origin)


def _normalize_and_pad(use: Use) -> Column:
    normalized = _normalize(use)._replace(dtype=as_str(use.setting("dtype")))
    shape, is_last = normalized.shape, _is_channels_last(use)
    if shape is None or len(shape) != 3 or is_last is None:
        return Column("", None, normalized.dtype, use.transform.origin)
    sizes = (*shape[:2], add(shape[2], 1)) if is_last else (add(shape[0], 1), *shape[1:])
    return normalized._replace(shape=sizes, origin=use.transform.origin)


_SPATIAL: dict[str, Callable[[Use], Column]] = {
    "Resize": _resize,
    "RandomResize": _resize,
    "CenterCrop": _crop,
    "RandomResizedCrop": _crop,
    "ResizedCrop": _crop,
    "PadToSize": _crop,
    "RandomCrop": _random_crop,
    "Crop": _crop_at,
    "Pad": _pad,
    "Rotate": _rotate,
    "RandomRotation": _rotate,
    "HWC2CHW": lambda use: _channels_first(use, keeps_grey=True),
    "ToTensor": _to_tensor,
}
EFFECTS: dict[str, Callable[[Use], Column]] = {
    **_SPATIAL,
    **dict.fromkeys(transforms.MOVE_PIXELS | transforms.CHANGE_VALUES, lambda use: use.sample),
    "Decode": _decode,
    "RandomCropDecodeResize": _decode_and_crop,
    "Grayscale": _grey,
    "ToPIL": _to_pil,
    "ToNumpy": lambda use: use.sample._replace(is_pil=False),
    "Rescale": _rescale,
    "Normalize": _normalize,
    "NormalizePad": _normalize_and_pad,
}

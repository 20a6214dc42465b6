"""PIL, OpenCV and scikit-image, as far as the shape of a picture goes."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from msls.interpreter.models.data_sets.augmentation import distance
from msls.interpreter.models.machine import MindSporeMachine
from msls.interpreter.python.registry import Model
from msls.interpreter.state.data_sets import SAVED, Saved
from msls.operators.registry import dims_of
from msls.syntax import tree
from msls.values.arguments import Call, Native
from msls.values.base import UNKNOWN, Value
from msls.values.constants import truth_of
from msls.values.dimensions import Dim, add, subtract
from msls.values.objects import OPEN, External, Instance, State, items_of
from msls.values.pictures import Picture
from msls.values.plain import (
    FALSE,
    NONE,
    Const,
    DType,
    TupleValue,
    as_dim,
    as_int,
    as_str,
    is_none,
    of_dim,
)
from msls.values.tensors import Role, Tensor, as_leading

_MODES = {"RGB": 3, "YCbCr": 3, "HSV": 3, "L": 1, "P": 1, "RGBA": 4, "CMYK": 4}
_OPERATIONS = "mirror flip invert equalize autocontrast posterize solarize".split()
_ENHANCERS = ("Brightness", "Color", "Contrast", "Sharpness")
_READ_FLAGS = {"cv2.IMREAD_COLOR": 1, "cv2.IMREAD_GRAYSCALE": 0}
_COLOUR_SPACES = {"GRAY": 1, "BGRA": 4, "RGBA": 4}
_COLOUR_SPACES.update(dict.fromkeys(("RGB", "BGR", "HSV", "HLS", "LAB", "Lab", "YCrCb", "YUV"), 3))

# Of an `io.BytesIO`: the picture that was saved into it.
_BUFFERED = State(Picture)


def _sides(size: Value | None) -> tuple[Dim, Dim]:
    """The height and the width, which both libraries are given the other way round."""
    items = items_of(size) or ()
    if len(items) != 2:
        return None, None
    width, height = (None if (as_int(item) or 1) < 0 else as_dim(item) or None for item in items)
    return height, width


def _converted(picture: Picture, call: Call) -> Value:
    channels = _MODES.get(as_str(call.get(0, "mode")) or "")
    return Picture(picture.height, picture.width, channels, call.site)


def _cropped(machine: MindSporeMachine, picture: Picture, call: Call) -> Value:
    box = [as_dim(item) for item in items_of(call.get(0, "box")) or ()]
    left, top, right, bottom = box if len(box) == 4 else [None] * 4
    sides = [subtract(right, left), subtract(bottom, top)]
    site, function = (call.get(0, "box") or UNKNOWN).origin, machine.frame.function
    # Its names are read again, and mean something else in another function.
    site = site if site and function and call.site.at(function.node).contains(site) else None
    if site and isinstance(site.node, tree.Display) and len(corners := site.node.items) == 4:
        sides = [
            side or distance(machine, site.at(start), stop)
            for side, start, stop in zip(sides, corners, corners[2:])
        ]
    return Picture(sides[1], sides[0], picture.channels, call.site)


def _resized_picture(picture: Picture, call: Call) -> Value:
    return Picture(*_sides(call.get(0, "size")), picture.channels, call.site)


def _turned(picture: Picture, keeps_sides: bool) -> Value:
    is_same = keeps_sides or (picture.height is not None and picture.height == picture.width)
    return picture if is_same else Picture(None, None, picture.channels, picture.origin)


def _transposed(picture: Picture, call: Call) -> Value:
    how = call.get(0, "method")
    return _turned(picture, isinstance(how, External) and ".FLIP_" in how.name)


def _rotated(picture: Picture, call: Call) -> Value:
    if truth_of(call.get(2, "expand") or FALSE) is False:
        return picture
    return Picture(None, None, picture.channels, call.site)


def _shrunk_in_place(picture: Picture, _: Call) -> Value:
    picture.height = picture.width = None
    return UNKNOWN


_METHODS: dict[str, Callable[[Picture, Call], Value]] = {
    "convert": _converted,
    "resize": _resized_picture,
    "transform": _resized_picture,
    "transpose": _transposed,
    "rotate": _rotated,
    "thumbnail": _shrunk_in_place,
    "copy": lambda picture, call: Picture(*picture.sizes, call.site),
    "filter": lambda picture, _: picture,
}


def _buffer(_: MindSporeMachine, call: Call) -> Value:
    if call.values:
        return UNKNOWN
    made = Instance((External("io.BytesIO"),), call.site)
    made.slots[OPEN], made.slots["seek"] = NONE, Native(lambda _: UNKNOWN)
    return made


def _open(_: MindSporeMachine, call: Call) -> Value:
    file = call.get(0, "fp")
    saved = _BUFFERED.of(file) if isinstance(file, Instance) else None
    return Picture(*saved.sizes, call.site) if saved else Picture(None, None, None, call.site)


def _save(machine: MindSporeMachine, picture: Picture, call: Call) -> Value:
    if isinstance(file := call.get(0, "fp"), Instance) and file.is_a("io.BytesIO"):
        keeps_mode = (as_str(call.get(1, "format")) or "").upper() in ("JPEG", "PNG")
        saved = Picture(*picture.sizes[:2], picture.channels if keeps_mode else None, None)
        machine.heap.write(file, _BUFFERED, saved)
        return NONE
    settings = machine.process.settings
    earlier = SAVED.of(settings) or Saved(frozenset())
    if picture.sizes[:2] not in earlier.sizes:
        machine.heap.write(settings, SAVED, Saved(earlier.sizes | {picture.sizes[:2]}))
    return NONE


def attribute(machine: MindSporeMachine, picture: Picture, name: str) -> Value:
    # A copy of a file that is saved again says nothing new of sizes.
    if name == "save" and (picture.is_made or picture.height is not None):
        return Native(partial(_save, machine, picture))
    width, height = of_dim(picture.width), of_dim(picture.height)
    if name == "crop":
        return Native(partial(_cropped, machine, picture))
    if name in _METHODS:
        return Native(lambda call: _METHODS[name](picture, call))
    return {"size": TupleValue((width, height)), "width": width, "height": height}.get(
        name, UNKNOWN
    )


def method_of_unknown(machine: MindSporeMachine, name: str) -> Value:
    """Its arguments say which library's method it is, and so what comes of it."""

    def run(call: Call) -> Value:
        first = call.get(0)
        if name == "convert" and as_str(first) in _MODES:
            return _converted(Picture(None, None, None, None), call)
        # NumPy's `resize` takes sizes too, but gives nothing.
        is_used = not isinstance(machine.frame.running, tree.Evaluate)
        if is_used and len(items_of(first) or ()) == {"crop": 4, "resize": 2}.get(name):
            return machine.call(attribute(machine, Picture(None, None, None, None), name), call)
        is_numpys = {
            "astype": isinstance(first, DType) and first.from_numpy,
            "transpose": len(items_of(first) or call.positional) > 2,
            "reshape": True,
        }
        if not is_numpys.get(name):
            return machine.call(UNKNOWN, call)
        array = Tensor(None, None, call.site, Role.NUMPY)
        return machine.call(External(f"numpy.ndarray.{name}"), call.with_first(array))

    return Native(run)


def _new(_: MindSporeMachine, call: Call) -> Value:
    channels = _MODES.get(as_str(call.get(0, "mode")) or "")
    made = Picture(*_sides(call.get(1, "size")), channels, call.site)
    made.is_made = True
    return made


def _from_array(_: MindSporeMachine, call: Call) -> Value:
    array = call.get(0, "obj")
    shape = array.shape or () if isinstance(array, Tensor) else ()
    if isinstance(array, Tensor) and len(array.leading) > 1:
        return Picture(array.leading[0], array.leading[1], None, call.site)
    if len(shape) == 3:
        return Picture(shape[0], shape[1], shape[2], call.site)
    if len(shape) == 2 and isinstance(array, Tensor):
        return Picture(shape[0], shape[1], 1 if array.dtype == "uint8" else None, call.site)
    return Picture(None, None, None, call.site)


def _array(height: Dim, width: Dim, channels: Dim, dtype: str | None, call: Call) -> Tensor:
    """OpenCV drops the axis of a single channel."""
    shape = None if channels is None else (height, width, channels)[: 2 if channels == 1 else 3]
    array = Tensor(shape, dtype, call.site, Role.NUMPY)
    array.leading = () if shape else as_leading((height, width))
    return array


def _given(call: Call) -> tuple[Dim, Dim, Dim, str | None]:
    """The height, width, channels and dtype of the first argument."""
    source = call.get(0, "src")
    if not isinstance(source, Tensor):
        return None, None, None, None
    shape = source.shape or ()
    if len(source.leading) > 1:
        return source.leading[0], source.leading[1], None, source.dtype
    height, width, channels = (*shape, 1)[:3] if len(shape) in (2, 3) else (None, None, None)
    return height, width, channels, source.dtype


def _read(machine: MindSporeMachine, call: Call) -> Value:
    flags, site = call.get(1, "flags"), call.site_of(1, "flags")
    if site and isinstance(site.node, tree.Binary) and site.node.operator in "|+":
        parts = filter(tree.dotted_name, (site.node.left, site.node.right))
        named = {part.name: part for part in map(machine.evaluate, parts) if type(part) is External}
        if named.pop("cv2.IMREAD_IGNORE_ORIENTATION", None) and named:
            flags = named.popitem()[1]
    mode = _READ_FLAGS.get(flags.name) if isinstance(flags, External) else as_int(flags)
    if flags is None or mode in (0, 1):
        return _array(None, None, 1 if mode == 0 else 3, "uint8", call)
    return _array(None, None, None, None, call)


def _resized(position: int) -> Model[MindSporeMachine]:
    def resize(_: MindSporeMachine, call: Call) -> Value:
        size = call.get(position, "dsize")
        sides = (None, None) if is_none(size) else _sides(size)
        return _array(*sides, *_given(call)[2:], call)

    return resize


def _converted_array(_: MindSporeMachine, call: Call) -> Value:
    code = call.get(1, "code")
    space = code.name.rpartition("2")[2] if isinstance(code, External) else ""
    height, width, _channels, dtype = _given(call)
    is_plain = isinstance(code, External) and code.name.count("_") == 1
    return _array(height, width, _COLOUR_SPACES.get(space) if is_plain else None, dtype, call)


def _bordered(_: MindSporeMachine, call: Call) -> Value:
    names = ("top", "bottom", "left", "right")
    top, bottom, left, right = (as_dim(call.get(n, name)) for n, name in enumerate(names, 1))
    height, width, channels, dtype = _given(call)
    return _array(
        add(height, add(top, bottom)), add(width, add(left, right)), channels, dtype, call
    )


def _expanded(_: MindSporeMachine, call: Call) -> Value:
    picture, border = call.get(0, "image"), call.get(1, "border") or Const(0)
    if not isinstance(picture, Picture):
        return UNKNOWN
    margins = [as_dim(item) for item in items_of(border) or (border,)]
    left, top, right, bottom = (margins * 4)[:4]
    height, width = add(picture.height, add(top, bottom)), add(picture.width, add(left, right))
    return Picture(height, width, picture.channels, call.site)


def _resampled(_: MindSporeMachine, call: Call) -> Value:
    """scikit-image keeps the axes that the shape leaves out."""
    image, sizes = call.get(0, "image"), dims_of(items_of(call.get(1, "output_shape")) or ())
    shape = image.shape if isinstance(image, Tensor) else None
    made = Tensor(
        (sizes and shape and (*sizes, *shape[len(sizes) :])) or None, None, call.site, Role.NUMPY
    )
    made.leading = () if made.shape else as_leading(sizes)
    return made


def _same_picture(_: MindSporeMachine, call: Call) -> Value:
    picture = call.get(0, "image")
    return picture if isinstance(picture, Picture) else UNKNOWN


def _enhancer(_: MindSporeMachine, call: Call) -> Value:
    made, picture = Instance((External("PIL.ImageEnhance"),), call.site), call.get(0, "image")
    made.slots["enhance"] = Native(lambda _: picture if isinstance(picture, Picture) else UNKNOWN)
    made.slots[OPEN] = NONE
    return made


MODELS: dict[str, Model[MindSporeMachine]] = {
    "io.BytesIO": _buffer,
    "PIL.Image.open": _open,
    "PIL.ImageOps.expand": _expanded,
    "skimage.io.imread": lambda _, call: _array(None, None, None, None, call),
    "skimage.transform.resize": _resampled,
    "PIL.Image.new": _new,
    "PIL.Image.fromarray": _from_array,
    **{f"PIL.ImageOps.{name}": _same_picture for name in _OPERATIONS},
    **{f"PIL.ImageEnhance.{name}": _enhancer for name in _ENHANCERS},
    "cv2.imread": _read,
    "cv2.imdecode": _read,
    "cv2.resize": _resized(1),
    "cv2.warpAffine": _resized(2),
    "cv2.warpPerspective": _resized(2),
    "cv2.cvtColor": _converted_array,
    "cv2.copyMakeBorder": _bordered,
    **dict.fromkeys(
        ("cv2.flip", "cv2.GaussianBlur", "cv2.blur", "cv2.medianBlur"),
        lambda _, call: _array(*_given(call), call),
    ),
}

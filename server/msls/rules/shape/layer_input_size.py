"""A layer is built for another number of features or channels than it gets.

Dense and LayerNorm read the last axis; convolutions and the other norms read axis 1. A size that
was worked out by PyTorch's rules is often wrong here: Conv2d pads to keep the size, and MaxPool2d
and AvgPool2d stride by 1, unless told otherwise. With no known input, each layer is held against
the one before it.

Bad:

    features = nn.SequentialCell(nn.Conv2d(3, 4, 3), nn.MaxPool2d(2), nn.Flatten())
    head = nn.Dense(4 * 8 * 8, 5)
    print(head(features(ops.ones((2, 3, 16, 16)))))

Good:

    features = nn.SequentialCell(nn.Conv2d(3, 4, 3), nn.MaxPool2d(2, stride=2), nn.Flatten())
    head = nn.Dense(4 * 8 * 8, 5)
    print(head(features(ops.ones((2, 3, 16, 16)))))

Fix: Writes the size that arrives where the layer is defined, moves the axis that has the right
size into place, or gives a made-up input other sizes. A network is not edited to suit the input of
a demonstration or an export. All are unsafe, as the mistake may lie in an earlier layer.
"""

from __future__ import annotations

from math import sqrt

from msls.fixes.expressions import reordered, with_suffix
from msls.fixes.fix import Fix, MaybeChange, combine, replace
from msls.knowledge.traits import Kind, traits_of
from msls.operators.facts import (
    SizeRefused,
)
from msls.rules.common.dynamic_sizes import declared_at
from msls.rules.common.inputs import (
    IMAGE_SIZES,
    at_either_end,
    entrance_of,
    of_its_shape,
    operand_of,
    sizes_written_for,
)
from msls.rules.common.operations import defined_at, refuse, subject
from msls.rules.common.pipelines import channels_last_cause
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.shape._history import (
    history,
    kind_of,
    merged_axes,
    shape_text,
    step_that_made,
)
from msls.rules.shape._unit_axes import without_stray_axes
from msls.rules.shape._widths import can_replace, is_arithmetic, only_feeds
from msls.syntax import tree
from msls.text.language import Text
from msls.values.base import Site
from msls.values.dimensions import (
    Dim,
    Polynomial,
    describe,
    example_of,
)
from msls.values.objects import items_of
from msls.values.tensors import Tensor, steps_before

RULE = Rule(
    "MS501",
    "layer-input-size",
    __doc__,
    """层的特征数或通道数与实际输入不符。

Dense 和 LayerNorm 看最后一个轴，卷积和其他归一化层看第 1 轴。按 PyTorch
规则算出的尺寸在这里常常不对：
除非另行指定，Conv2d 会填充以保持尺寸，MaxPool2d 和 AvgPool2d 的步长为 1。输入未知时，
会把每一层与前一层核对。

Fix: 在定义该层的位置写入实际到达的尺寸，把尺寸正确的轴移到所需位置，或修改凭空构造的输入的尺寸。
不会为了迁就演示或导出代码的输入而改动网络。错误也可能出在更早的层，因此都是不安全的修复。
""",
    result_stands=True,
)

MESSAGE = Text(
    "`{layer}` takes {needed} {what} but gets {size}",
    "`{layer}` 需要 {needed} 个{what}，却得到 {size}",
)
AS_PRODUCT = Text("{size} ({factors})", "{size}（{factors}）")
IN_SHAPE = Text("{size}, in {shape}", "{size}，输入形状为 {shape}")
FEATURES = Text("feature", "特征"), Text("features", "特征")
CHANNELS = Text("channel", "通道"), Text("channels", "通道")
SET = Text("set {setting} to {text}", "把 {setting} 设为 {text}")
MOVE = Text("move the axis of size {needed} into place", "把大小为 {needed} 的轴移到所需位置")
MAKE = Text("give the input the shape {shape}", "把输入的形状改为 {shape}")
_WINDOWS = (Kind.CONVOLUTION, Kind.MAX_POOLING, Kind.AVERAGE_POOLING)


@RULE.on(SizeRefused)
def check(fact: SizeRefused, report: Report) -> None:
    op, tensor, size = fact.op, fact.tensor, example_of(fact.size)
    if size in (None, fact.needed):
        return
    if (fact.axis == -1 and len(tensor.shape or ()) > 2) or _order_that_fits(fact):
        # The repair may flatten, pool or transpose the input, and so change the other axes.
        report.forget_result()
    factors = merged_axes(tensor, fact.size)
    got = (AS_PRODUCT if factors else IN_SHAPE).format(
        size=size, factors=" × ".join(map(str, factors)), shape=shape_text(tensor)
    )
    what = (FEATURES if fact.axis < 0 else CHANNELS)[fact.needed != 1]
    message = MESSAGE.format(layer=subject(op), needed=fact.needed, what=what, size=got)
    notes = [defined_at(op), *history(tensor, fact.size, spatial=bool(factors))]
    if isinstance(fact.size, Polynomial):
        refuse(report, op, message, [*notes, declared_at(fact.size)])
    elif fact.axis == 1 and (cause := channels_last_cause(report, tensor, fact.needed)):
        refuse(report, op, message, [defined_at(op), cause[0]], [cause[1]])
    else:
        refuse(report, op, message, notes, _fixes(fact, factors, report))


def _fixes(fact: SizeRefused, factors: tuple[Dim, ...], report: Report) -> list[Fix | None]:
    """Of the layer, of what it is given, or of both where it is unclear which is wrong."""
    tensors, resized = list(of_its_shape(fact.tensor)), _resize(fact, factors)
    entrance = entrance_of(report, tensors)
    is_shared = entrance is not None and entrance.is_shared
    if squeezed := _drop_unit_axes(fact):
        return [squeezed, resized]
    if order := _order_that_fits(fact):
        moved = _moved(fact, tensors, order, report)
        return [*moved, None if is_shared else resized]
    if factors:
        pictures = _other_pictures(fact, factors, report)
        is_elsewhere = (
            pictures and pictures.change and pictures.change.source is not fact.op.call.site.source
        )
        return [pictures, resized] if is_elsewhere else [resized, pictures]
    given = _with_size(fact.tensor, {fact.axis: fact.needed}) if entrance else None
    return [given] if given and is_shared else [resized, given]


def _drop_unit_axes(fact: SizeRefused) -> Fix | None:
    """A pooled map of shape (N, C, 1, 1) that should have been flattened."""
    is_pooled = fact.axis == -1 and (fact.tensor.shape or ())[1:2] == (fact.needed,)
    return without_stray_axes(fact.op, fact.tensor, 2) if is_pooled else None


def _order_that_fits(fact: SizeRefused) -> tuple[int, ...] | None:
    """Channels last where they belong first, or the other way round."""
    shape = fact.tensor.shape or ()
    if len(shape) < 3 or fact.axis not in (1, -1) or shape[-fact.axis] != fact.needed:
        return None
    step = step_that_made(fact.tensor, fact.needed)
    # A map's height or width may equal the number of channels by chance.
    if step and fact.axis == 1 and kind_of(step[1]) in _WINDOWS:
        return None
    last = len(shape) - 1
    return (0, last, *range(1, last)) if fact.axis == 1 else (0, *range(2, last + 1), 1)


def _moved(
    fact: SizeRefused, tensors: list[Tensor], order: tuple[int, ...], report: Report
) -> list[Fix]:
    title, operand = MOVE.format(needed=fact.needed), operand_of(report, fact.op, tensors)
    sizes = sizes_written_for(fact.tensor)

    def edit(site: Site) -> MaybeChange:
        if sizes and (site != operand or site.contains(sizes)):
            return reordered(sizes, list(order))
        return with_suffix(site, f".transpose{order}")

    return at_either_end(report, operand, tensors, title, edit)


def _with_size(tensor: Tensor, sizes: dict[int, int]) -> Fix | None:
    """Other sizes for a made-up input, where they are written."""
    site, shape = sizes_written_for(tensor), list(tensor.shape or ())
    if site is None or not isinstance(site.node, tree.Display):
        return None
    changes = []
    for axis, size in sizes.items():
        item, shape[axis] = site.at(site.node.items[axis]), size
        changes.append(replace(item, str(size)) if is_arithmetic(item) else None)
    return Fix(MAKE.format(shape=describe(tuple(shape))), combine(*changes), reaches_out=True)


def _other_pictures(fact: SizeRefused, factors: tuple[Dim, ...], report: Report) -> Fix | None:
    """A flattened map of the wrong size may come from pictures of the wrong size.

    The usual size that is nearest to scale is a guess, which the engine tries.
    """
    earlier = [each for _, step in steps_before(fact.tensor) for each in step.inputs[:1]]
    picture = next((each for each in reversed(earlier) if len(each.shape or ()) == 4), None)
    if picture is None or len(factors) != 3 or not isinstance(fact.size, int):
        return None
    height, width = (picture.shape or ())[2:]
    if not isinstance(height, int) or height != width or not entrance_of(report, earlier):
        return None
    scaled = height * sqrt(fact.needed / max(fact.size, 1))
    side = min(IMAGE_SIZES, key=lambda size: abs(size - scaled))
    return _with_size(picture, {2: side, 3: side}) if side != height else None


def _resize(fact: SizeRefused, factors: tuple[Dim, ...]) -> Fix | None:
    made, setting = fact.op.construction, fact.setting
    site = made.site_of(setting) if made and setting else None
    if site is None or setting is None:
        return None
    value = fact.op.settings[setting]
    if (items := items_of(value)) is not None:
        if not isinstance(site.node, tree.Display) or len(site.node.items) != len(items):
            return None
        site, value = site.at(site.node.items[fact.axis]), items[fact.axis]
    text = " * ".join(map(str, factors or [fact.size]))
    if not is_arithmetic(site):
        shared = _argument_that_gave(fact, site)
        if shared is not None:
            text = shared.text
        elif value.origin and is_arithmetic(value.origin) and only_feeds(value.origin, site):
            site = value.origin
        else:
            return None
    return Fix(SET.format(setting=setting, text=text), replace(site, text))


def _argument_that_gave(fact: SizeRefused, site: Site) -> Site | None:
    """The width of the layer before, if the same expression gives it at `site` too."""
    found = step_that_made(fact.tensor, fact.size)
    if found is None:
        return None
    layer, earlier = traits_of(found[1].operator), found[1].site
    if layer.kind not in (Kind.CONVOLUTION, Kind.DENSE) or not layer.is_layer:
        return None
    for position, argument in enumerate(getattr(earlier.node, "arguments", ())):
        if argument.star:
            return None
        if argument.keyword == layer.gives or (position, argument.keyword) == (1, None):
            width = earlier.at(argument.value)
            return width if can_replace(width, site) else None
    return None

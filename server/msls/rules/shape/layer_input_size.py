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

Fix: Writes the size that arrives where the layer is defined, or moves the axis that has the right
size into place. Both are unsafe, as the mistake may lie in an earlier layer.
"""

from __future__ import annotations

from msls.fixes.expressions import with_suffix
from msls.fixes.fix import Fix, replace
from msls.knowledge.traits import Kind, traits_of
from msls.operators.facts import (
    SizeRefused,
)
from msls.rules.common.dynamic_sizes import declared_at
from msls.rules.common.operations import defined_at, refuse, subject, written
from msls.rules.common.pipelines import channels_last_cause
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.shape._history import history, kind_of, merged_axes, shape_text, step_that_made
from msls.rules.shape._unit_axes import without_stray_axes
from msls.rules.shape._widths import can_replace, is_arithmetic, only_feeds
from msls.syntax import tree
from msls.text.language import Text
from msls.values.base import Site
from msls.values.dimensions import (
    Dim,
    Polynomial,
    example_of,
)
from msls.values.objects import items_of

RULE = Rule(
    "MS501",
    "layer-input-size",
    __doc__,
    """层的特征数或通道数与实际输入不符。

Dense 和 LayerNorm 看最后一个轴，卷积和其他归一化层看第 1 轴。按 PyTorch
规则算出的尺寸在这里常常不对：
除非另行指定，Conv2d 会填充以保持尺寸，MaxPool2d 和 AvgPool2d 的步长为 1。输入未知时，
会把每一层与前一层核对。

Fix: 在定义该层的位置写入实际到达的尺寸，或把尺寸正确的轴移到所需位置。错误也可能出在更早的层，
因此都是不安全的修复。
""",
    result_stands=True,
)

MESSAGE = Text(
    "`{layer}` takes {needed} {what} but gets {size}",
    "`{layer}` 需要 {needed} 个{what}，却得到 {size}",
)
AS_PRODUCT = Text("{size} ({factors})", "{size}（{factors}）")
IN_SHAPE = Text("{size}, in {shape}", "{size}，输入形状为 {shape}")
FEATURES, CHANNELS = Text("features", "特征"), Text("channels", "通道")
SET = Text("set {setting} to {text}", "把 {setting} 设为 {text}")
MOVE = Text("move the axis of size {needed} into place", "把大小为 {needed} 的轴移到所需位置")
_WINDOWS = (Kind.CONVOLUTION, Kind.MAX_POOLING, Kind.AVERAGE_POOLING)


@RULE.on(SizeRefused)
def check(fact: SizeRefused, report: Report) -> None:
    op, tensor, size = fact.op, fact.tensor, example_of(fact.size)
    if size in (None, fact.needed):
        return
    if fact.axis == -1 and len(tensor.shape or ()) > 2:
        # The repair may flatten or pool the input, and so change the other axes of the result.
        report.forget_result()
    factors = merged_axes(tensor, fact.size)
    got = (AS_PRODUCT if factors else IN_SHAPE).format(
        size=size, factors=" × ".join(map(str, factors)), shape=shape_text(tensor)
    )
    what = FEATURES if fact.axis < 0 else CHANNELS
    message = MESSAGE.format(layer=subject(op), needed=fact.needed, what=what, size=got)
    notes = [defined_at(op), *history(tensor, fact.size, spatial=bool(factors))]
    if isinstance(fact.size, Polynomial):
        refuse(report, op, message, [*notes, declared_at(fact.size)])
    elif fact.axis == 1 and (cause := channels_last_cause(report, tensor, fact.needed)):
        refuse(report, op, message, [defined_at(op), cause[0]], [cause[1]])
    else:
        refuse(
            report,
            op,
            message,
            notes,
            [_drop_unit_axes(fact) or _move_axis(fact), _resize(fact, factors)],
        )


def _drop_unit_axes(fact: SizeRefused) -> Fix | None:
    """A pooled map of shape (N, C, 1, 1) that should have been flattened."""
    is_pooled = fact.axis == -1 and (fact.tensor.shape or ())[1:2] == (fact.needed,)
    return without_stray_axes(fact.op, fact.tensor, 2) if is_pooled else None


def _move_axis(fact: SizeRefused) -> Fix | None:
    """Channels last where they belong first, or the other way round."""
    shape, site = fact.tensor.shape or (), written(fact.op, fact.tensor)
    if (
        len(shape) < 3
        or site is None
        or fact.axis not in (1, -1)
        or shape[-fact.axis] != fact.needed
    ):
        return None
    step = step_that_made(fact.tensor, fact.needed)
    # A map's height or width may equal the number of channels by chance.
    if step and fact.axis == 1 and kind_of(step[1]) in _WINDOWS:
        return None
    last = len(shape) - 1
    order = (0, last, *range(1, last)) if fact.axis == 1 else (0, *range(2, last + 1), 1)
    return Fix(MOVE.format(needed=fact.needed), with_suffix(site, f".transpose{order}"))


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

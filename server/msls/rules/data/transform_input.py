"""A transform gets a sample of a form that it does not take.

Files stay encoded until `Decode`, or `decode=True`. Vision transforms take the channels last, so
`HWC2CHW` and `ToTensor` come after them; `Normalize` can follow if it is told `is_hwc=False`. Some
raise on another layout, and some take the channels for the height and go on. A few take only PIL
images, which last for one `map`.

Bad:

    from mindspore.dataset import vision
    data = ms.dataset.NumpySlicesDataset({"image": np.zeros((4, 8, 8, 3), np.uint8)})
    data = data.map([vision.ToTensor(), vision.Normalize([0.5] * 3, [0.2] * 3)])
    print(next(iter(data)))

Good:

    from mindspore.dataset import vision
    data = ms.dataset.NumpySlicesDataset({"image": np.zeros((4, 8, 8, 3), np.uint8)})
    data = data.map([vision.ToTensor(), vision.Normalize([0.5] * 3, [0.2] * 3, is_hwc=False)])
    print(next(iter(data)))

Fix: Adds `Decode` or `ToPIL`, removes a second `Decode` or `HWC2CHW`, sets `is_hwc`, or moves the
transform before the one that turned the axes. All are unsafe.
"""

from __future__ import annotations

from msls.fixes.arguments import set_argument
from msls.fixes.expressions import reordered
from msls.fixes.fix import Fix, MaybeChange, combine, transform
from msls.fixes.statements import enclosing
from msls.interpreter.facts.data_sets import Complaint, SampleRefused
from msls.interpreter.state.data_sets import Layout
from msls.knowledge import transforms
from msls.knowledge.behaviours import ALWAYS_WRONG
from msls.rules.common.pipelines import beside_transform, spell_transform
from msls.rules.data._shared import form_of
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import WRITE
from msls.syntax import tree
from msls.text.language import Text
from msls.values.base import Site

RULE = Rule(
    "MS455",
    "transform-input",
    __doc__,
    """变换得到了它不接受的样本形式。

在 `Decode` 或 `decode=True` 之前，文件仍是编码后的字节。图像变换要求通道在最后一个轴，因此
`HWC2CHW` 和 `ToTensor` 应排在它们之后；`Normalize` 指定了 `is_hwc=False` 才能排在后面。
遇到其他布局时，有的变换会报错，有的会把通道当作高度继续运行。少数变换只接受 PIL 图像，而 PIL
图像只在同一个 `map` 内有效。

Fix: 加入 `Decode` 或 `ToPIL`、删去多余的 `Decode` 或 `HWC2CHW`、设置 `is_hwc`，
或把该变换移到调换轴的变换之前。都是不安全的修复。
""",
)

MESSAGES = {
    Complaint.ENCODED: Text(
        "`{name}` needs a decoded picture, but gets the bytes of a file",
        "`{name}` 需要解码后的图像，却得到文件的字节",
    ),
    Complaint.DECODED: Text(
        "`{name}` needs the bytes of a file, but gets a decoded picture, {form}",
        "`{name}` 需要文件的字节，却得到已解码的图像 {form}",
    ),
    Complaint.NO_PICTURE: Text(
        "`{name}` needs a picture, but gets {form}", "`{name}` 需要图像，却得到 {form}"
    ),
    Complaint.CHANNELS_FIRST: Text(
        "`{name}` takes the channels last, but gets them first, in {form}",
        "`{name}` 要求通道在最后，得到的 {form} 却是通道在前",
    ),
    Complaint.CHANNELS_LAST: Text(
        "this `{name}` takes the channels first, but gets them last, in {form}",
        "此处的 `{name}` 要求通道在前，得到的 {form} 却是通道在最后",
    ),
    Complaint.NEEDS_PIL: Text(
        "`{name}` needs a PIL image, but gets an array, {form}",
        "`{name}` 需要 PIL 图像，却得到数组 {form}",
    ),
    Complaint.NEEDS_ARRAY: Text(
        "`{name}` needs an array, but gets a PIL image", "`{name}` 需要数组，却得到 PIL 图像"
    ),
    Complaint.NEEDS_UINT8: Text(
        "`{name}` needs uint8 pixels, but gets {form}", "`{name}` 需要 uint8 像素，却得到 {form}"
    ),
    Complaint.BATCHED: Text(
        "`{name}` takes one picture, but gets a batch, {form}; map it before `batch`",
        "`{name}` 只接受单张图像，却得到一批 {form}；应在 `batch` 之前 map",
    ),
    Complaint.CHANNEL_COUNT: Text(
        "this `{name}` needs {needed} channels, but gets {form}",
        "此处的 `{name}` 需要 {needed} 个通道，却得到 {form}",
    ),
    Complaint.TOO_SMALL: Text(
        "`{name}` cuts out {needed}, which does not fit into {form}",
        "`{name}` 要裁出 {needed}，超出了 {form} 的范围",
    ),
    Complaint.NO_LABEL: Text(
        "`{name}` needs integer labels, but gets {form}", "`{name}` 需要整数标签，却得到 {form}"
    ),
    Complaint.TOO_FEW_CLASSES: Text(
        "this `{name}` has too few classes for its labels, which have {needed}",
        "此处的 `{name}` 类别数太少，标签有 {needed} 个类别",
    ),
    Complaint.SEVERAL_COLUMNS: Text(
        "`{name}` takes one column, but gets {needed}; map each on its own",
        "`{name}` 只接受一列，却得到 {needed} 列；请对每列分别 map",
    ),
    Complaint.NO_BATCH: Text(
        "`{name}` needs batches of pictures and one-hot labels: map it after `OneHot` and `batch`",
        "`{name}` 需要成批的图像和 one-hot 标签，应排在 `OneHot` 和 `batch` 之后",
    ),
}
SHORTER_SIDE = Text("a picture whose shorter side is {size}", "短边为 {size} 的图像")
GOES_ON = Text("{message}, and takes them for the height", "{message}，通道会被当作高度")
MADE = Text("the sample gets its form here", "样本在此处成为这种形式")
ADD = Text("add `{name}` before it", "在它之前加入 `{name}`")
REMOVE = Text("remove this `{name}`", "删去这个 `{name}`")
MOVE = Text("move it before the axes are turned", "把它移到调换轴之前")
_REPEATS = (("Decode", Complaint.DECODED), ("HWC2CHW", Complaint.CHANNELS_FIRST))


def _list_of(site: Site | None) -> tuple[Site, int] | None:
    """The list in which this is written, and its place there."""
    holder = next(iter(enclosing(site)[-2:-1]), None) if site else None
    if site and isinstance(holder, tree.Display) and site.node in holder.items:
        return site.at(holder), holder.items.index(site.node)
    return None


def _before(report: Report, site: Site, name: str, arguments: str = "") -> Fix:
    spelling = spell_transform(report, site, f"vision.{name}")
    change = beside_transform(site, f"{spelling.text}({arguments})", after=False)
    return Fix(ADD.format(name=name), combine(change, spelling.import_change))


def _moved(site: Site, turner: Site | None) -> MaybeChange:
    mine, theirs = _list_of(site), _list_of(turner)
    if not mine or not theirs or mine[0] != theirs[0] or not isinstance(mine[0].node, tree.Display):
        return None
    order = [place for place in range(len(mine[0].node.items)) if place != mine[1]]
    order.insert(theirs[1], mine[1])
    return reordered(mine[0], order)


def _fix(fact: SampleRefused, report: Report) -> Fix | None:
    made, complaint = fact.transform, fact.complaint
    site = made.call.site
    if complaint is Complaint.ENCODED:
        wants_pil = not made.legacy and not transforms.takes(made.key, transforms.Form.HWC)
        return _before(report, site, "Decode", "to_pil=True" * wants_pil)
    if complaint is Complaint.NEEDS_PIL and fact.sample.dtype == "uint8":
        return _before(report, site, "ToPIL") if fact.sample.layout is Layout.HWC else None
    is_repeated = (made.name, complaint) in _REPEATS
    if is_repeated and (listed := _list_of(site)):
        is_alone = isinstance(listed[0].node, tree.Display) and len(listed[0].node.items) == 1
        change = None if is_alone else transform(listed[0], "remove_items", listed[1])
        return Fix(REMOVE.format(name=made.name), change)
    if complaint not in (Complaint.CHANNELS_FIRST, Complaint.CHANNELS_LAST):
        return None
    if made.name == "Normalize" and not made.legacy:
        text = str(complaint is Complaint.CHANNELS_LAST)
        return Fix(WRITE.format(text=f"is_hwc={text}"), set_argument(made.call, 2, "is_hwc", text))
    is_turner = made.name in ("HWC2CHW", "ToTensor")
    return None if is_turner else Fix(MOVE, _moved(site, fact.sample.origin))


@RULE.on(SampleRefused)
def check(fact: SampleRefused, report: Report) -> None:
    sample = fact.sample
    is_by_side = fact.complaint is Complaint.TOO_SMALL and sample.shorter_side
    form = SHORTER_SIDE.format(size=sample.shorter_side) if is_by_side else form_of(sample)
    message = MESSAGES[fact.complaint].format(
        name=fact.transform.name, form=form, needed=fact.needed
    )
    if fact.behaviour is ALWAYS_WRONG:
        message = GOES_ON.format(message=message)
    # The data may happen to lack the last classes.
    is_doubtful = report.is_on_undecided_branch or fact.complaint is Complaint.TOO_FEW_CLASSES
    at_most = Severity.WARNING if is_doubtful else Severity.ERROR
    site, notes = fact.transform.call.site, [(sample.origin, MADE)]
    report.fault(fact.behaviour, site, message, notes, [_fix(fact, report)], at_most)

"""A transform is made for pixels of another range.

Decoded pixels go up to 255. `ToTensor` and `Rescale(1 / 255, 0)` each bring them to 1, and
`Normalize` scales nothing by itself, so its mean and std must be of the range that it gets.

Bad:

    from mindspore.dataset import vision
    data = ms.dataset.NumpySlicesDataset({"image": np.full((4, 8, 8, 3), 255, np.uint8)})
    steps = [vision.ToTensor(), vision.Normalize([127.5], [127.5], is_hwc=False)]
    assert next(iter(data.map(steps)))[0].max() > 0.99

Good:

    from mindspore.dataset import vision
    data = ms.dataset.NumpySlicesDataset({"image": np.full((4, 8, 8, 3), 255, np.uint8)})
    steps = [vision.ToTensor(), vision.Normalize([0.5], [0.5], is_hwc=False)]
    assert next(iter(data.map(steps)))[0].max() > 0.99
"""

from __future__ import annotations

from msls.interpreter.facts.data_sets import PixelsScaled
from msls.knowledge.behaviours import ALWAYS_WRONG
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.text.language import Text

RULE = Rule(
    "MS463",
    "pixel-range",
    __doc__,
    """变换针对的像素范围与实际不符。

解码后的像素最大为 255。`ToTensor` 和 `Rescale(1 / 255, 0)` 都会把它缩放到 1，而 `Normalize`
本身不做缩放，因此它的 mean 和 std 必须与得到的像素范围一致。
""",
)

MESSAGE = Text(
    "this `{name}` is made for pixels up to {expected}, but gets pixels up to {white}",
    "此处的 `{name}` 针对最大为 {expected} 的像素，得到的像素最大却是 {white}",
)
RANGE = Text("the pixels go up to {white} from here on", "从此处起像素最大为 {white}")


@RULE.on(PixelsScaled)
def check(fact: PixelsScaled, report: Report) -> None:
    if fact.sample.white is not None:
        white, origin = fact.sample.white
        message = MESSAGE.format(name=fact.transform.name, expected=fact.expected, white=white)
        notes = [(origin, RANGE.format(white=white))]
        report.fault(ALWAYS_WRONG, fact.transform.call.site, message, notes)

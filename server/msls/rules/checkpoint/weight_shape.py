"""A weight in the checkpoint has another shape than the Parameter that it is loaded into.

Most often the number of classes has changed. To fine-tune, leave the head out, as with
`choice_func`. msls knows a checkpoint from a `save_checkpoint` in the project, or from the file.

Bad:

    ms.save_checkpoint(nn.SequentialCell(nn.Dense(3, 8), nn.Dense(8, 100)), "all.ckpt")
    net = nn.SequentialCell(nn.Dense(3, 8), nn.Dense(8, 5))
    ms.load_param_into_net(net, ms.load_checkpoint("all.ckpt"))

Good:

    ms.save_checkpoint(nn.SequentialCell(nn.Dense(3, 8), nn.Dense(8, 100)), "all.ckpt")
    net = nn.SequentialCell(nn.Dense(3, 8), nn.Dense(8, 5))
    body = ms.load_checkpoint("all.ckpt", choice_func=lambda name: not name.startswith("1."))
    ms.load_param_into_net(net, body)
"""

from __future__ import annotations

from math import prod

from msls.interpreter.facts.checkpoints import StateLoaded, WeightsLoaded
from msls.rules.checkpoint._shared import DEFINED, pairs_of, some, source_of, tell
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.text.language import Text
from msls.values.dimensions import Shape, describe

RULE = Rule(
    "MS871",
    "checkpoint-shape",
    __doc__,
    """checkpoint 中权重的形状与要加载到的 Parameter 不同。

最常见的原因是类别数变了。微调时应排除分类头，例如使用 `choice_func`。
msls 通过项目中的 `save_checkpoint` 或文件本身得知 checkpoint 的内容。
""",
)

MESSAGE = Text(
    "`{name}` has shape {own} in the network but {other} in {source}",
    "`{name}` 在网络中的形状为 {own}，在{source}中却是 {other}",
)
AS_KEY = Text("{message}, as `{key}`", "{message}（名为 `{key}`）")
ALSO = Text("{message}; the same goes for {names}", "{message}；{names} 也是如此")


def _clash(own: Shape, other: Shape) -> bool:
    if own is None or other is None:
        return False
    sizes = [[size for size in shape if isinstance(size, int)] for shape in (own, other)]
    if len(own) == len(other):
        return any(isinstance(a, int) and isinstance(b, int) and a != b for a, b in zip(own, other))
    if len(sizes[0]) < len(own) or len(sizes[1]) < len(other):
        return False
    # A weight with more axes, all of size one, is reshaped.
    is_padded = len(other) > len(own) and set(other[len(own) :]) == {1}
    return not (is_padded and prod(sizes[0]) == prod(sizes[1]))


def check(fact: WeightsLoaded | StateLoaded, report: Report) -> None:
    clashes = [pair for pair in pairs_of(fact) if _clash(pair[0].shape, pair[2].shape)]
    if not clashes:
        return
    (parameter, key, weight), *rest = clashes
    message = MESSAGE.format(
        name=parameter.name,
        own=describe(parameter.shape),
        other=describe(weight.shape),
        source=source_of(fact.file),
    )
    if key != parameter.name:
        message = AS_KEY.format(message=message, key=key)
    if rest:
        message = ALSO.format(message=message, names=some([each.name or "" for each, *_ in rest]))
    is_sure = key == parameter.name or fact.network.is_complete
    note = (parameter.tensor.origin, DEFINED.format(name=parameter.name))
    severity = Severity.ERROR if is_sure else Severity.WARNING
    tell(report, severity, fact.call.site, fact.file, message, [note])


RULE.on(WeightsLoaded)(check)
RULE.on(StateLoaded)(check)

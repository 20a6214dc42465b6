"""A weight in the checkpoint has a dtype that loading does not convert to the Parameter's.

Floats are converted to other floats, and signed integers to other signed integers. With
`strict_load=True` nothing is.

Bad:

    half = ms.Parameter(Tensor(np.ones((2, 3)), ms.float16))
    ms.load_param_into_net(nn.Dense(3, 2, has_bias=False), {"weight": half}, strict_load=True)

Good:

    half = ms.Parameter(Tensor(np.ones((2, 3)), ms.float16))
    ms.load_param_into_net(nn.Dense(3, 2, has_bias=False), {"weight": half})
"""

from __future__ import annotations

from msls.interpreter.facts.checkpoints import WeightsLoaded
from msls.knowledge.checkpoints import CONVERTIBLE
from msls.rules.checkpoint._shared import DEFINED, pairs_of, source_of, tell
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.text.language import Text
from msls.values.tensors import Role

RULE = Rule(
    "MS872",
    "checkpoint-dtype",
    __doc__,
    """checkpoint 中权重的 dtype 在加载时不会被转换为 Parameter 的 dtype。

浮点类型之间、有符号整数类型之间会自动转换。设置 `strict_load=True` 时不做任何转换。
""",
)

MESSAGE = Text(
    "`{name}` is {own} in the network but {other} in {source}, and {why}",
    "`{name}` 在网络中是 {own}，在{source}中却是 {other}，而{why}",
)
STRICT = Text("`strict_load` converts nothing", "`strict_load` 不做任何转换")
UNLIKE = Text("loading does not convert between those", "加载时不会在这两种类型之间转换")


@RULE.on(WeightsLoaded)
def check(fact: WeightsLoaded, report: Report) -> None:
    for parameter, _, weight in pairs_of(fact):
        own, other = parameter.dtype, weight.dtype
        if None in (own, other) or own == other or weight.role is not Role.PARAMETER:
            continue
        converts = any(own in kind and other in kind for kind in CONVERTIBLE)
        if (fact.is_strict or not converts) and parameter.shape == weight.shape:
            message = MESSAGE.format(
                name=parameter.name,
                own=own,
                other=other,
                source=source_of(fact.file),
                why=STRICT if converts else UNLIKE,
            )
            note = (parameter.tensor.origin, DEFINED.format(name=parameter.name))
            tell(report, Severity.ERROR, fact.call.site, fact.file, message, [note])
            return

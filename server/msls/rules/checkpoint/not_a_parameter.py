"""The dict that is loaded into a network holds a value that is no Parameter.

`load_param_into_net` takes no Tensor, NumPy array, number or nested dict. A slice of a Parameter,
or any other result of arithmetic on one, is a Tensor.

Bad:

    weights = {"weight": Tensor(np.ones((2, 3)), ms.float32)}
    ms.load_param_into_net(nn.Dense(3, 2, has_bias=False), weights)

Good:

    weights = {"weight": ms.Parameter(Tensor(np.ones((2, 3)), ms.float32))}
    ms.load_param_into_net(nn.Dense(3, 2, has_bias=False), weights)
"""

from __future__ import annotations

from msls.interpreter.facts.api import BuiltinCalled
from msls.rules.checkpoint._shared import certainty, sure_kind
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import VALUE_COMES_FROM, shortened
from msls.text.language import Text
from msls.values.objects import DictValue, ListValue
from msls.values.plain import as_str, scalar_kind

RULE = Rule(
    "MS874",
    "loading-no-parameter",
    __doc__,
    """要加载到网络中的字典含有不是 Parameter 的值。

`load_param_into_net` 不接受 Tensor、NumPy 数组、数字或嵌套的字典。
Parameter 的切片以及对它做运算的结果都是 Tensor。
""",
)

MESSAGE = Text(
    "`load_param_into_net` takes only Parameters, but `{key}` is {kind}",
    "`load_param_into_net` 只接受 Parameter，但 `{key}` 是{kind}",
)


@RULE.on(BuiltinCalled, ["mindspore.load_param_into_net"])
def check(fact: BuiltinCalled, report: Report) -> None:
    weights = fact.call.get(1, "parameter_dict")
    for key, value in weights.content.pairs.values() if isinstance(weights, DictValue) else ():
        is_taken = isinstance(value, ListValue) or scalar_kind(value) == "str"
        if not is_taken and (kind := sure_kind(value)):
            message = MESSAGE.format(key=shortened(as_str(key) or "?"), kind=kind)
            notes = [(value.origin, VALUE_COMES_FROM)]
            report.add(certainty(report), fact.call.site, message, notes)
            return

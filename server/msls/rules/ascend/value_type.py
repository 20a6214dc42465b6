"""An aclnn operator is registered with a `value_type` that MindSpore cannot pass to it.

The code generator knows `int`, `float`, `double`, `bool`, `listInt`, `listFloat`, `listBool`,
`tensor` and `number`, and from 2.9 `str`. It refuses all else, also the documented `listStr`.
`ops.CustomOpBuilder` can pass any type. From 2.7 this holds for every Ascend C operator, also
one whose name lacks `aclnn`. A misspelling such as `list_int` is MS203.

Bad:

    reg = ops.CustomRegOp("aclnnTag").input(0, "x").attr("labels", "required", "listStr")
    info = reg.output(0, "y").target("Ascend").get_op_info()

Good:

    reg = ops.CustomRegOp("aclnnTag").input(0, "x").attr("labels", "required", "listInt")
    info = reg.output(0, "y").target("Ascend").get_op_info()
"""

from __future__ import annotations

from msls.interpreter.facts.custom_operators import RegistrationNamed
from msls.knowledge.ascend import ACLNN_REFUSES_STR, ACLNN_REFUSES_TYPE, ACLNN_VALUE_TYPES
from msls.knowledge.behaviours import PARAM_TYPES
from msls.rules.ascend._shared import is_called_through_aclnn
from msls.rules.common.registration import argument_site, intended_value_type
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import listed, shortened
from msls.text.language import Text

RULE = Rule(
    "MS803",
    "aclnn-value-type",
    __doc__,
    """aclnn 算子注册的 `value_type` 是 MindSpore 无法传递的类型。

代码生成器只认识 `int`、`float`、`double`、`bool`、`listInt`、`listFloat`、`listBool`、`tensor` 和
`number`，从 2.9 起还有 `str`。其余一律拒绝，包括文档中列出的 `listStr`。`ops.CustomOpBuilder` 可以
传递任何类型。从 2.7 起，名字中没有 `aclnn` 的 Ascend C 算子同样如此。
`list_int` 之类的拼写错误由 MS203 报告。
""",
)

MESSAGE = Text(
    'the aclnn code generator refuses "{given}"; it takes {allowed}',
    'aclnn 代码生成器不接受 "{given}"；可用的类型有 {allowed}',
)


@RULE.on(RegistrationNamed)
def check(fact: RegistrationNamed, report: Report) -> None:
    name = report.query.ascend_name(fact.by)
    if name is None or not is_called_through_aclnn(name, report):
        return
    refuses_str = report.may_happen(ACLNN_REFUSES_STR)
    allowed = [each for each in ACLNN_VALUE_TYPES if each != "str" or not refuses_str]
    for step in fact.info.of("attr"):
        given = step.text("value_type")
        is_misspelt = intended_value_type(given) not in (None, given)
        is_shifted = step.text("param_type") not in PARAM_TYPES
        if given is not None and given not in allowed and not (is_misspelt or is_shifted):
            message = MESSAGE.format(given=shortened(given), allowed=listed(allowed))
            behaviour = ACLNN_REFUSES_STR if given == "str" else ACLNN_REFUSES_TYPE
            report.fault(behaviour, argument_site(step, "value_type"), message)

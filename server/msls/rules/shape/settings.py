"""An operator that resizes or pads is given settings that do not go together.

Unlike PyTorch's, `ops.interpolate` and `nn.Upsample` take a `scale_factor` only in the "area" mode
or for volumes, unless `recompute_scale_factor` is set. `nn.Pad` cannot crop, a reflection must be
shorter than its axis, and a max pool is padded by at most half of its kernel.

Bad:

    maps = ops.ones((1, 4, 8, 8))
    print(ops.interpolate(maps, scale_factor=2.0, mode="bilinear"))

Good:

    maps = ops.ones((1, 4, 8, 8))
    print(ops.interpolate(maps, scale_factor=2.0, mode="bilinear", recompute_scale_factor=True))

Fix: Adds `recompute_scale_factor=True`, which works the size out first. It is safe.
"""

from __future__ import annotations

from msls.fixes.arguments import append_keyword
from msls.fixes.fix import Fix
from msls.operators.facts import Fault, Refused
from msls.operators.resizing import NEEDS_SIZE
from msls.rules.rule import Rule
from msls.rules.shape._refusal import report_refusals
from msls.text.language import Text

RULE = Rule(
    "MS527",
    "conflicting-settings",
    __doc__,
    """缩放或填充类算子的各项设置不能同时成立。

与 PyTorch 不同，除非设置了 `recompute_scale_factor`，`ops.interpolate` 和 `nn.Upsample`
只在 "area" 模式下或对三维数据接受 `scale_factor`。`nn.Pad` 不能用来裁剪；
反射填充量必须小于所在轴的大小；最大池化的填充量不能超过核大小的一半。

Fix: 加上 `recompute_scale_factor=True`，先算出目标尺寸。这是安全的修复。
""",
)

RECOMPUTE = Text("add `recompute_scale_factor=True`", "加上 `recompute_scale_factor=True`")


def _recompute(fact: Refused) -> list[Fix]:
    call = fact.op.construction.call if fact.op.construction else fact.op.call
    if fact.message is not NEEDS_SIZE or "recompute_scale_factor" in call.keywords:
        return []
    return [Fix(RECOMPUTE, append_keyword(call, "recompute_scale_factor", "True"), safe=True)]


report_refusals(RULE, Fault.SETTINGS, _recompute)

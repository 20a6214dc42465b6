"""A network is exported as AIR on another device than Ascend.

Only the Ascend backend writes AIR. MINDIR is written on every device.

Bad:

    ms.set_context(device_target="CPU")
    ms.export(nn.Dense(4, 2), ops.ones((1, 4), ms.float32), file_name="net", file_format="AIR")

Good:

    ms.set_context(device_target="CPU")
    ms.export(nn.Dense(4, 2), ops.ones((1, 4), ms.float32), file_name="net", file_format="MINDIR")

Fix: Exports MINDIR. It is unsafe, as what reads the file must change too.
"""

from __future__ import annotations

from msls.fixes.expressions import with_string
from msls.fixes.fix import Fix
from msls.interpreter.facts.api import BuiltinCalled
from msls.rules.checkpoint._shared import certainty
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import VALUE_COMES_FROM, WRITE
from msls.text.language import Text
from msls.values.plain import as_str

RULE = Rule(
    "MS879",
    "export-format",
    __doc__,
    """在 Ascend 以外的设备上把网络导出为 AIR。

只有 Ascend 后端能写出 AIR。MINDIR 在所有设备上都能写出。

Fix: 改为导出 MINDIR。读取该文件的一方也须随之修改，因此是不安全的修复。
""",
)

MESSAGE = Text(
    "only the Ascend backend exports AIR, and the device is {device}",
    "只有 Ascend 后端能导出 AIR，而当前设备是 {device}",
)


@RULE.on(BuiltinCalled, ["mindspore.export"])
def check(fact: BuiltinCalled, report: Report) -> None:
    chosen, device = fact.call.get(None, "file_format"), report.query.device
    if chosen is None or as_str(chosen) != "AIR" or device not in ("CPU", "GPU"):
        return
    report.add(
        # Only the CPU was run.
        certainty(report) if device == "CPU" else Severity.WARNING,
        fact.call.site_of(None, "file_format") or fact.call.site,
        MESSAGE.format(device=device),
        [(chosen.origin, VALUE_COMES_FROM)],
        [Fix(WRITE.format(text='"MINDIR"'), with_string(chosen.origin, "MINDIR"))],
    )

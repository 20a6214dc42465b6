"""An outcome or a proof in words, for the terminal and the editor alike."""

from __future__ import annotations

from msls.rules.finding import Finding
from msls.text.language import Text
from msls.verify.outcome import Outcome, Status, Step
from msls.verify.proving import Proof
from msls.verify.results.judge import MODE_NAMES

_STATUSES = {
    Status.SKIPPED: Text("skipped", "已跳过"),
    Status.PASSED: Text("passed", "通过"),
    Status.UNAVAILABLE: Text("unavailable", "无法运行"),
    Status.TIMEOUT: Text("timed out", "超时"),
    Status.FAILED: Text("failed", "失败"),
    Status.CRASHED: Text("crashed", "崩溃"),
}
# In the order in which they are shown.
_STEPS = {
    "setup": Text("selecting the device", "选择设备"),
    "script": Text("the script", "脚本"),
    "build": Text("building the Cell", "构建 Cell"),
    "inputs": Text("finding the inputs", "确定输入"),
    "forward": Text("forward", "前向"),
    "modes": Text("graph against PyNative", "图模式对比 PyNative"),
    "jit": Text("jit against plain Python", "jit 对比普通 Python"),
    "backward": Text("backward", "反向"),
    "bprop": Text("bprop against finite differences", "bprop 对比有限差分"),
    "dynamic": Text("dynamic axes at two sizes", "动态轴的两种尺寸"),
    "layers": Text("recording the layers", "记录各层输出"),
    "devices": Text("against the CPU", "对比 CPU"),
    "export": Text("export and load", "导出并加载"),
}
_IN_MODE = Text("{step}, {mode}", "{step}（{mode}）")
_LINE = Text("{step}: {status}", "{step}：{status}")
_BECAUSE = Text("{line} ({detail})", "{line}（{detail}）")
_NOT_COUNTED = Text(
    "information only, as the project is not known to use it", "未发现项目使用该模式，仅作提示"
)
_RAN = Text(
    "{name}: {status} on {device}{host}, MindSpore {release}",
    "{name}：{status}（{device}{host}，MindSpore {release}）",
)
_REHEARSED = Text("rehearsal of {name}", "{name} 的演练")
_RUN_ANYWAY = Text("{reason}. Run it all the same?", "{reason}。仍要运行吗？")
_ON_HOST = Text(" at {host}", "，主机 {host}")
_PROVEN = Text("Proven by a run: {title}", "已由运行证明：{title}")
_REJECTED = Text("Not applied: {title}, as {why}", "未应用：{title}，因为{why}")
_NOT_TRIED = Text("Nothing was changed, as {why}", "未作任何改动，因为{why}")
_CONFIRMED = Text(
    "{message} (confirmed by a run on {device})", "{message}（已在 {device} 上运行证实）"
)


def headline(outcome: Outcome) -> Text:
    target = outcome.target
    name: Text | str = target.path.name + (f"::{target.name}" if target.name else "")
    if outcome.rehearsal and outcome.rehearsal.cuts:
        name = _REHEARSED.format(name=name)
    status = _STATUSES[outcome.status]
    line = _LINE.format(step=name, status=status)
    if outcome.device is not None:
        host = _ON_HOST.format(host=outcome.host) if outcome.host else ""
        line = _RAN.format(
            name=name, status=status, device=outcome.device, host=host, release=outcome.mindspore
        )
    return _LINE.format(step=line, status=outcome.reason) if outcome.reason else line


def consent_question(outcome: Outcome) -> Text:
    return _RUN_ANYWAY.format(reason=outcome.reason)


def confirmed(finding: Finding, outcome: Outcome) -> Finding:
    return finding._replace(
        message=_CONFIRMED.format(message=finding.message, device=outcome.device)
    )


def ordered_steps(outcome: Outcome) -> list[Step]:
    return sorted(outcome.steps, key=lambda step: list(_STEPS).index(step.name))


def step_line(step: Step) -> Text:
    """What went wrong is left to a finding, or to the headline."""
    name = _STEPS[step.name]
    name = _IN_MODE.format(step=name, mode=MODE_NAMES[step.mode]) if step.mode else name
    line = _LINE.format(step=name, status=_STATUSES[step.status])
    detail = step.detail
    if step.status.is_fault:
        detail = None if step.counts else _NOT_COUNTED
    elif step.status is Status.UNAVAILABLE and step.counts:
        detail = None
    return _BECAUSE.format(line=line, detail=detail) if detail else line


def proof_lines(proof: Proof) -> list[Text]:
    if proof.objection:
        return [_NOT_TRIED.format(why=proof.objection)]
    return [
        (_REJECTED if each.objection else _PROVEN).format(title=each.title, why=each.objection)
        for each in proof.attempts
    ]

"""Turns a step that raised, crashed or hung into a status and a finding."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from msls.knowledge import logs
from msls.rules.finding import Finding, Related, Severity, Span
from msls.rules.run import crashed, raised, timed_out
from msls.text.commands import naming_commands
from msls.text.language import Text
from msls.verify.outcome import Fault, Status
from msls.verify.results import shortfalls
from msls.verify.results.locating import Locator
from msls.verify.results.record import Record

_MAX_MESSAGE = 400
_MAX_CALLERS = 4
_NO_KERNEL = re.compile(r"The kernel (\w+) unregistered|Unsupported op \[(\w+)\] on CPU")

_RAISED = Text("{type}: {message}", "{type}：{message}")
_EXPLAINED = Text("{meaning} {repair} ({raw})", "{meaning}{repair}（{raw}）")
_EXIT = Text("the code called `sys.exit({message})`", "代码调用了 `sys.exit({message})`")
_NOT_A_CELL = Text("it gives a `{message}`, which is no Cell", "得到的是 `{message}`，不是 Cell")
_KILLED = Text("the process died of {signal}", "进程因 {signal} 而终止")
_ENDED = Text("the process ended with status {status}", "进程以状态 {status} 退出")
_HUNG = Text("still running after {seconds:g} s; ", "{seconds:g} 秒后仍在运行；").ending(
    terminal=Text("--timeout gives it longer", "可用 --timeout 延长"),
    editor=Text("the setting `msls.timeout` gives it longer", "可通过设置 `msls.timeout` 延长"),
)
_CALLER = Text("reached from here", "由此处调用")
_LACKS_KERNEL = Text(
    "MindSpore has no CPU kernel for `{operator}`{where}; ",
    "MindSpore 没有 `{operator}` 的 CPU kernel{where}；",
).ending(
    terminal=Text("run it on an NPU with --host", "可用 --host 在 NPU 上运行"),
    editor=Text(
        "name a host with an NPU in the setting `msls.host`",
        "可在设置 `msls.host` 中指定带 NPU 的主机",
    ),
)


class Failure(NamedTuple):
    """With no `fault`, it is the machine that falls short, not the code."""

    status: Status
    detail: Text
    fault: Fault | None = None


def first_sentences(message: str) -> str:
    """MindSpore follows its message with sections under lines of dashes."""
    parts = re.split(r"(?m)^-{10,}\n(?:- .*\n-{10,}\n)?", message)
    text = next((part for part in parts if part.strip()), "")
    text = re.split(r"(?m)^\s*(?:#.*)?In file |More details please|For more details", text)[0]
    words = " ".join(text.split())
    return words if len(words) <= _MAX_MESSAGE else words[:_MAX_MESSAGE] + "..."


def lacks_device(error: dict[str, Any]) -> bool:
    return bool(shortfalls.NO_DEVICE.search(error["message"]))


def of_error(
    step: str, error: dict[str, Any], record: Record, locator: Locator, fallback: Span
) -> Failure:
    message = record.unmirrored(error["message"])
    trail = locator.of_error(error)
    if excuse := record.excuse(error):
        return Failure(Status.UNAVAILABLE, excuse)
    if record.device == "CPU" and (kernel := _NO_KERNEL.search(message)):
        operator = kernel[kernel.lastindex or 1]
        where = f" ({locator.name(trail[-1])})" if trail else ""
        return Failure(Status.UNAVAILABLE, _LACKS_KERNEL.format(operator=operator, where=where))
    if error["type"] == "NotACellError":
        return Failure(Status.UNAVAILABLE, _NOT_A_CELL.format(message=message))
    short = first_sentences(message)
    wording = (
        _EXIT if error["type"] == "SystemExit" else _RAISED if short else Text(*["{type}"] * 2)
    )
    detail = text = wording.format(type=error["type"], message=short)
    (failure, *_) = logs.failures_in(f"{error['type']}: {message}")
    reading = logs.read(failure)
    # The meaning of any other only puts the message in other words.
    if reading and reading.rule in logs.suspects(failure):
        repair = naming_commands(reading.repair)
        text = _EXPLAINED.format(meaning=reading.meaning, repair=repair, raw=detail)
    named = (reading.rule if reading else None, *logs.suspects(failure))
    rules = tuple(dict.fromkeys(filter(None, named)))
    fault = _fault(raised.RULE.code, step, text, trail or [fallback])
    return Failure(Status.FAILED, detail, fault._replace(rules=rules))


def of_ending(step: str, record: Record, locator: Locator, fallback: Span, limit: float) -> Failure:
    if excuse := shortfalls.of_stack(record.stack):
        return Failure(Status.UNAVAILABLE, excuse)
    trail = locator.of_stack() or [fallback]
    if record.timed_out:
        text = _HUNG.format(seconds=limit)
        return Failure(Status.TIMEOUT, text, _fault(timed_out.RULE.code, step, text, trail))
    text = (
        _KILLED.format(signal=record.signal) if record.signal else _ENDED.format(status=record.exit)
    )
    return Failure(Status.CRASHED, text, _fault(crashed.RULE.code, step, text, trail))


def _fault(code: str, step: str, text: Text, trail: list[Span]) -> Fault:
    *callers, span = trail
    others = [each for each in callers if not each.contains(span) and not span.contains(each)]
    related = tuple(Related(each, _CALLER) for each in others[::-1][:_MAX_CALLERS])
    return Fault(Finding(span, code, Severity.ERROR, text, related), step, tuple(callers))

"""Reads a MindSpore log: its failures, and what each one's message proves. See docs/logs.md."""

from __future__ import annotations

import re
from collections.abc import Iterator

from msls.knowledge.logs import custom, data, dynamic, gradients, graph, python, tensors
from msls.knowledge.logs.explanation import Explanation, Reading, Topic
from msls.knowledge.logs.jargon import a_type, operator_name, plain
from msls.knowledge.logs.requirements import read_requirement
from msls.knowledge.logs.signatures import read_failed_call
from msls.knowledge.logs.tracebacks import Failure, LogFrame, failures_in, graph_frames
from msls.text.language import Text

__all__ = [
    "Failure",
    "LogFrame",
    "Reading",
    "Topic",
    "failures_in",
    "graph_frames",
    "read",
    "suspects",
]


def _of_topic(topic: Topic, *explanations: Explanation) -> Iterator[Explanation]:
    return (each._replace(topic=each.topic or topic) for each in explanations)


# Those of MindSpore's features go before its families of messages, and Python's own after.
_FEATURES = (
    *_of_topic(Topic.COMPILING, *graph.EXPLANATIONS),
    *_of_topic(
        Topic.GRADIENT, *gradients.EXPLANATIONS, *custom.EXPLANATIONS, *dynamic.EXPLANATIONS
    ),
    *data.EXPLANATIONS,
    *tensors.EXPLANATIONS,
)
KNOWN = (*_FEATURES, *python.EXPLANATIONS)

_INSIDE = Text(
    "{who} trips over something that your code gives it, and has no message for that. {meaning}",
    "{who}无法处理你的代码传入的内容，而且没有对应的错误提示。{meaning}",
)
_MINDSPORE = Text("MindSpore", "MindSpore ")
_FUNCTION = Text("MindSpore's `{name}`", "MindSpore 的 `{name}` ")
_CHECK_ARGUMENTS = Text(
    "Compare the arguments, and their order, with the documentation.",
    "对照文档检查各个参数及其顺序。",
)
_IN_PIPELINE = Text(
    "A function that the data pipeline calls has failed. {meaning}",
    "数据管道调用的函数出错了。{meaning}",
)
_PIPELINE_SAYS = Text("The data pipeline stops: {reason}.", "数据管道中止：{reason}。")
_FIND_THE_STEP = Text(
    "The fault is in a step of the data set, not where its rows are read.",
    "问题出在数据集的某一步，而不在读取数据的地方。",
)
_NOT_REFUSED = ("operator", "parameter", "name", "module", "wanted", "most", "passed", "groups")


def read(failure: Failure, code: str = "") -> Reading | None:
    """`code` is the user's failing statement, where the log does not quote all of it."""
    shown = f"{failure.text}\n{code}"
    proven = [(each, match) for each, match in _matches(failure) if re.search(each.needs, shown)]
    reading = next(_readings(failure, proven), None)
    if reading is None:
        return None
    if failure.in_pipeline and not reading.topic & Topic.PIPELINE:
        meaning = _IN_PIPELINE.format(meaning=reading.meaning)
        reading = reading._replace(meaning=meaning, topic=reading.topic | Topic.PIPELINE)
    return reading


def suspects(failure: Failure) -> list[str]:
    """The rules whose faults are known to end in this message, whether or not it proves one."""
    return [each.rule for each, _ in _matches(failure) if each.rule]


def _matches(failure: Failure) -> list[tuple[Explanation, re.Match[str]]]:
    return [(each, match) for each in KNOWN if (match := re.search(each.pattern, failure.said))]


def _readings(
    failure: Failure, proven: list[tuple[Explanation, re.Match[str]]]
) -> Iterator[Reading]:
    """The most specific first."""
    specific = [(each, match) for each, match in proven if not (each.generic or each.harmless)]
    yield from (_filled(each, match) for each, match in specific if each in _FEATURES)
    if failed_call := read_failed_call(failure.message):
        yield failed_call
    entered = failure.entered
    for each, match in specific:
        reading = _filled(each, match, entered)
        yield _inside(failure, reading, entered) if _is_accident(failure, reading) else reading
    is_users = failure.is_raised_on_purpose and failure.frames[-1].is_own
    if failure.kind and not is_users:
        checker = entered if failure.is_mindspores else None
        if requirement := read_requirement(failure, checker):
            yield requirement
    yield from (_filled(each, match) for each, match in proven if each.generic)
    if failure.in_pipeline and not is_users:
        meaning = _PIPELINE_SAYS.format(reason=plain(failure.message))
        yield Reading(meaning, _FIND_THE_STEP, None, Topic.PIPELINE)
    if not failure.kind:
        yield from (_filled(each, match) for each, match in proven if each.harmless)


def _is_accident(failure: Failure, reading: Reading) -> bool:
    """MindSpore did not check what it was given, and its own Python then tripped over that."""
    is_plain = reading.rule is None and not reading.topic & Topic.SURROUNDINGS
    return is_plain and failure.is_raised_by_mindspore and not failure.is_raised_on_purpose


def _inside(failure: Failure, reading: Reading, entered: str) -> Reading:
    """The names in such a message are MindSpore's own, and any kind of fault can be behind it."""
    who = _FUNCTION.format(name=entered) if entered else _MINDSPORE
    is_its_variable = failure.kind in ("NameError", "UnboundLocalError")
    meaning = _INSIDE.format(who=who, meaning="" if is_its_variable else reading.meaning)
    meaning = Text(meaning.en.rstrip(), meaning.zh)
    return Reading(meaning, _CHECK_ARGUMENTS, None, Topic.ANY_FAULT, entered, got=reading.got)


def _filled(explanation: Explanation, match: re.Match[str], entered: str = "") -> Reading:
    """Groups whose names differ only in trailing underscores are alternatives."""
    found = {name.rstrip("_"): text for name, text in match.groupdict().items() if text}
    operator = operator_name(found.get("operator", explanation.operator or entered))
    fields: dict[str, object] = {name.rstrip("_"): "?" for name in match.re.groupindex}
    for name, text in found.items():
        fields[name] = a_type(text) if name.startswith("type") else plain(text)
    meaning, repair = explanation.meaning, explanation.repair
    if fields:
        fields["operator"] = operator or "…"
        meaning, repair = meaning.format(**fields), repair.format(**fields)
    named = operator, found.get("parameter", ""), found.get("name", "")
    got = " ".join(plain(text) for name, text in found.items() if name not in _NOT_REFUSED)
    return Reading(meaning, repair, explanation.rule, explanation.topic, *named, got)

"""The call that a message is about: what the code passes to it, and what its contract takes."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import cast

from msls.engine.logs.evidence import Evidence
from msls.interpreter.facts.api import BuiltinCalled
from msls.interpreter.models.contract_arguments import described
from msls.knowledge.contracts import witnesses
from msls.knowledge.contracts.clauses import CALLED, Argument
from msls.knowledge.contracts.tables import contracts_in
from msls.knowledge.logs import Reading, Topic
from msls.knowledge.release import label_of
from msls.rules.common.contracts import KINDS, need_of
from msls.rules.finding import Span
from msls.rules.report import span_of
from msls.rules.wording import short_name, shortened
from msls.text.language import Text, joined
from msls.values.base import Value
from msls.values.dimensions import Shape, describe

# Operators that the user calls by other names. Their messages do not say which.
CALLED_AS = {
    "transpose": ("transpose", "permute"),
    "reshape": ("reshape", "view", "reshapeas", "viewas"),
    "broadcastto": ("broadcastto", "expand", "expandas"),
    "select": ("select", "where"),
    "concat": ("concat", "cat", "concatenate"),
    "expanddims": ("expanddims", "unsqueeze"),
}
_SORTS = {
    Topic.TYPE: ("kind", "item"),
    Topic.DTYPE: ("dtype", "type", "same dtype"),
    Topic.SHAPE: ("rank", "shape", "tie", "count"),
    Topic.VALUE: ("int", "float", "each", "length", "text", "axis"),
}
_TAKES = Text(
    "For `{parameter}`, `{api}` takes {needs} (measured on MindSpore {release}).",
    "`{api}` 的参数 `{parameter}` 需要{needs}（在 MindSpore {release} 上实测）。",
)
_PASSES = Text("In this call of `{api}`, {arguments}.", "在对 `{api}` 的这次调用中，{arguments}。")
_IS = Text("`{code}` is {value}", "`{code}` 是{value}")
_OF_SHAPE = Text("{value} of shape {shape}", "{value}，形状为 {shape}")
_OF_DTYPE = Text("{value} ({dtype})", "{value}（{dtype}）")


def key_of(name: str) -> str:
    """Alike for an operator and the function or method that calls it."""
    return short_name(name).rpartition(".")[2].removeprefix("Inplace").replace("_", "").lower()


def is_called_by(operator: str, name: str) -> bool:
    """As `Concat` is by `cat`, and `ReduceMean` by `mean`."""
    key = key_of(operator)
    bare = re.sub(r"^reduce|(?:dim|v\d)$", "", key)
    return key_of(name) in (bare, *CALLED_AS.get(key, (key,)))


def calls_around(evidence: Evidence, span: Span) -> set[str]:
    """The names of what the innermost call that holds `span` calls."""
    holders = {(span_of(each.call.site), each.name) for each in evidence.calls}
    holders = {(at, name) for at, name in holders if at.contains(span)}
    inner = min((at for at, _ in holders), key=lambda at: at.end - at.start, default=None)
    return {name for at, name in holders if at == inner}


def calls_named(evidence: Evidence, operator: str) -> list[BuiltinCalled]:
    return [each for each in evidence.calls if operator and key_of(each.name) == key_of(operator)]


def failing_call(evidence: Evidence, reading: Reading, statement: Span) -> BuiltinCalled | None:
    """The one that the message names. Failing that, the statement's only one."""
    within = [each for each in evidence.calls if statement.contains(span_of(each.call.site))]
    named = [each for each in within if key_of(each.name) == key_of(reading.operator)]
    if not named and reading.operator and len({each.name for each in within}) == 1:
        named = within
    # In `ops.Add()(x, y)` it is the later that has the tensors.
    named = [each for each in named if each.name == named[-1].name]
    is_one = len({each.call.site for each in named}) == 1
    return named[0] if is_one and len({_passed(each, evidence) for each in named}) == 1 else None


def notes_on(call: BuiltinCalled, evidence: Evidence, reading: Reading) -> list[Text]:
    is_named = key_of(call.name) == key_of(reading.operator)
    notes = (_passed(call, evidence), _taken(call, evidence, reading) if is_named else None)
    return [note for note in notes if note]


def _passed(fact: BuiltinCalled, evidence: Evidence) -> Text | None:
    """Of the arguments that are not written out."""
    values: dict[int | str, Value] = dict(enumerate(fact.call.positional))
    values.update(fact.call.keywords.items())
    told = [
        _IS.format(code=shortened(site.text), value=text)
        for key, site in fact.call.sites.items()
        if key in values and (text := _in_words(described(values[key], evidence.api)))
        if text.en != site.text
    ]
    arguments = joined(told, Text("; ", "；"))
    return _PASSES.format(api=short_name(fact.name), arguments=arguments) if told else None


def _in_words(argument: Argument) -> Text | None:
    if argument.kind in ("Tensor", "ndarray"):
        text = KINDS[argument.kind]
        text = _OF_DTYPE.format(value=text, dtype=argument.dtype) if argument.dtype else text
        if argument.shape is None:
            return text
        return _OF_SHAPE.format(value=text, shape=describe(cast(Shape, argument.shape)))
    if argument.value is not ... and not argument.kind.endswith("dtype"):
        return Text(*[shortened(repr(argument.value))] * 2)
    return None


def _taken(fact: BuiltinCalled, evidence: Evidence, reading: Reading) -> Text | None:
    sorts = [sort for topic, its in _SORTS.items() if topic & reading.topic for sort in its]
    for version in witnesses(evidence.release, fact.name)[:1]:
        contracts = contracts_in(version, fact.name)
        clauses = [
            each
            for contract in contracts[: len(contracts) == 1]
            for each in contract.clauses
            if each.slot.removeprefix(CALLED) == reading.parameter and each.sort in sorts
            if not each.given
        ]
        needs: Iterable[Text] = dict.fromkeys(filter(None, (need_of(c, clauses) for c in clauses)))
        if needs:
            return _TAKES.format(
                parameter=reading.parameter,
                api=short_name(fact.name),
                needs=joined(needs, Text("; ", "；")),
                release=label_of(version),
            )
    return None

"""Breaks finished contracts on purpose: to see which clauses hold in compiled code, and to test."""

from __future__ import annotations

import itertools
import random
import time
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

import mindspore
from compiling import function_of
from evidence import NO_SUCH_STRING, argument_of
from packing import key_of
from probing import running_seeds
from subjects import Subject
from trial import Announce
from variants import kind_variants, value_variants

from msls.knowledge.contracts.clauses import RECEIVER, Argument, Clause
from msls.knowledge.contracts.tables import Contract
from samples import described, is_tensor

# Compiling is slow, so only the traits that people's slips have are tried.
_RARE_TRAITS = frozenset("dtype class Cell int8 int16 complex64 6 7 8 <-1".split())


class Breach(NamedTuple):
    contract: Contract
    clause: Clause
    trait: str
    changes: Mapping[str, Any]


def _argument(value: Any) -> Argument:
    argument = argument_of(described(value))
    if argument.kind == "dtype":
        return argument._replace(value=str(value).lower())
    if argument.items is not None:
        return argument._replace(items=tuple(argument_of(described(item)) for item in value))
    return argument


def _other_values(value: Any) -> Iterator[Any]:
    for variant in itertools.chain(value_variants(value), kind_variants(value, None)):
        yield variant.value
    if is_tensor(value):
        shape = value.data.shape
        for axis, size in itertools.product(range(len(shape)), (1, 11)):
            yield value.shaped((*shape[:axis], size, *shape[axis + 1 :]))
    else:
        for like in (1, 0.5, (1, 1)):
            yield from (variant.value for variant in value_variants(like))
        yield value.swapcase() if isinstance(value, str) else NO_SUCH_STRING


def breaches(subject: Subject, contracts: list[Contract]) -> Iterator[Breach]:
    """One call for each refused trait. It is found as the checker would find it."""
    given = {slot: _argument(subject.values[slot]) for slot in subject.given}
    for contract in contracts:
        if tuple(contract.forms) != subject.forms[: len(contract.forms)]:
            continue
        seen = set()
        for slot in sorted(subject.values.keys() & {clause.slot for clause in contract.clauses}):
            for value in _other_values(subject.values[slot]):
                if slot == RECEIVER and not is_tensor(value):
                    continue
                arguments = {**given, slot: _argument(value)}
                for clause in contract.watching(slot).get(arguments[slot].kind, ()):
                    trait = clause.broken_by(arguments[slot], arguments.get)
                    if trait and (key := key_of(contract, clause, trait)) not in seen:
                        seen.add(key)
                        yield Breach(contract, clause, trait, {slot: value})


def _compiled(function: Any, method: str = "") -> Callable[..., Any]:
    def call(*positional: Any, **keywords: Any) -> Any:
        run, inputs = function_of(function, method, positional, keywords)
        return mindspore.jit(run)(*inputs)

    return call


def confirmed_in_compiled(
    name: str, contracts: list[Contract], announce: Announce, seconds: float
) -> list[str]:
    confirmed = []
    forms = running_seeds(name, announce)
    for subject, *_ in forms:
        last = [each for each in contracts if len(each.forms) == len(subject.forms)]
        wanted = [each for each in breaches(subject, last) if each.trait not in _RARE_TRAITS]
        wanted.sort(key=lambda each: (each.clause.only_on_cpu, each.trait in ("None", "bool")))
        if not wanted or not announce("control") or subject.run({}, _compiled)[0]:
            continue
        found, deadline = [], time.process_time() + seconds / len(forms) ** 0.5
        for contract, clause, trait, changes in wanted:
            if time.process_time() < deadline and announce(f"{clause.slot} {clause.sort}"):
                failure = subject.run(changes, _compiled)[0]
                if failure and (clause.only_on_cpu or not failure.is_of_device):
                    found.append(key_of(contract, clause, trait))
        confirmed += [] if subject.run({}, _compiled)[0] else found
    return confirmed


def sample(name: str, contracts: list[Contract], announce: Announce, count: int) -> dict[str, Any]:
    """Runs some of the breaches, and says which of them MindSpore lets pass."""
    chance, tried, passed = random.Random(name), 0, []
    for subject in itertools.chain.from_iterable(running_seeds(name, announce)):
        found = sorted(breaches(subject, contracts), key=lambda b: key_of(*b[:3]))
        for contract, clause, trait, changes in chance.sample(found, min(count, len(found))):
            key = key_of(contract, clause, trait)
            if not announce(key):
                continue
            tried += 1
            if subject.run(changes)[0] is None:
                passed.append(key)
            elif clause.in_compiled and chance.random() < 0.1:
                passed += [] if subject.run(changes, _compiled)[0] else [f"compiled {key}"]
    return {"tried": tried, "passed": passed}

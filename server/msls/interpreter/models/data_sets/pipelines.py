"""Runs the operations of one `map`, built-in and the user's own, on one row."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial, reduce
from typing import NamedTuple, Optional

from msls.interpreter.facts.data_sets import CallableRefused, Complaint, Flaw
from msls.interpreter.models.data_sets import sequences, vision
from msls.interpreter.models.data_sets.samples import column_of, sampling, value_of
from msls.interpreter.models.data_sets.vision import RefusedError, Use
from msls.interpreter.models.machine import MindSporeMachine
from msls.interpreter.python import attributes
from msls.interpreter.state.data_sets import Column
from msls.interpreter.state.transforms import Transform
from msls.knowledge import transforms
from msls.knowledge.api import CELL, PRIMITIVE
from msls.knowledge.data_sets import COMPOSE_OF_PIL_GIVES_A_TUPLE_SINCE, MODULE
from msls.knowledge.transforms import Form
from msls.operators.registry import Construction
from msls.values.arguments import Call, Native, made_up_call
from msls.values.base import UNKNOWN, Site, Unknown, Value
from msls.values.objects import (
    Bound,
    Class,
    DictValue,
    External,
    Instance,
    ListValue,
    content_of,
    items_of,
)
from msls.values.pictures import Picture
from msls.values.plain import Const, TupleValue, is_none, scalar_kind
from msls.values.signatures import Signature, signature_of
from msls.values.tensors import Tensor, as_leading

# None where not even their number is known.
Samples = Optional[list[Column]]

_EFFECTS = {**vision.EFFECTS, **sequences.EFFECTS}
_CHOOSERS = ("RandomApply", "RandomChoice", "RandomOrder", "UniformAugment")
_MAX_NESTING = 8


class Run(NamedTuple):
    """`call` is that of the method `step`, or of a transform that is called directly."""

    machine: MindSporeMachine
    step: str
    call: Call
    site: Site
    depth: int = 0

    def refuse(self, flaw: Flaw, function: Value, arguments: Sequence[str] = ()) -> None:
        site = function.origin if isinstance(function, (External, Const)) else None
        site = site if site and site.source is self.site.source else self.site
        fact = CallableRefused(flaw, self.step, self.call, function, site, tuple(arguments))
        self.machine.emit(fact)


def make_transform(canonical: str, machine: MindSporeMachine, call: Call) -> Value:
    *modules, name = canonical.split(".")[2:]
    legacy = next((each for each in modules if each in ("c_transforms", "py_transforms")), "")
    # The old modules take the same arguments as the new, or the first of them.
    symbol = machine.api.symbol(canonical) or machine.api.symbol(
        ".".join([MODULE, *modules[:1], name])
    )
    settings = Construction(call, symbol).settings
    return Transform(name, legacy, call, settings, partial(_call_directly, machine))


def _call_directly(machine: MindSporeMachine, transform: Transform, call: Call) -> Value:
    given = call.positional[0] if len(call.values) == len(call.positional) == 1 else None
    if given is None or not call.is_complete or not isinstance(given, (Tensor, Picture, Unknown)):
        return UNKNOWN
    sample = column_of(given, call.site)
    results = _apply(Run(machine, "", call, call.site), transform, [sample])
    if results is None or len(results) != 1:
        return UNKNOWN
    result = value_of(results[0])
    if isinstance(given, Unknown) and transform.name not in ("ToTensor", "HWC2CHW", "Normalize"):
        return UNKNOWN
    if transform.name != "Compose" and transform.name not in _CHOOSERS:
        return result
    if transform.name != "Compose" or not isinstance(result, Tensor) or isinstance(given, Unknown):
        return UNKNOWN
    if transform.legacy == "c_transforms":
        return result
    # What runs in Python gives a tuple. Releases disagree on that if an array is made a PIL image.
    if isinstance(given, Picture):
        return TupleValue((result,))
    parts = items_of(transform.call.get(0, "transforms")) or (UNKNOWN,)
    if isinstance(parts[0], Transform) and parts[0].name == "ToPIL" and not transform.legacy:
        release = machine.platform.release
        sides = {version >= COMPOSE_OF_PIL_GIVES_A_TUPLE_SINCE for version in release.neighbours}
        if len(sides) == 1 and not release.guessed:
            return TupleValue((result,)) if True in sides else result
    is_native = all(
        isinstance(part, Transform)
        and transforms.takes(part.key, Form.HWC)
        and part.name != "ToPIL"
        for part in parts
    )
    return result if is_native and not transform.legacy else UNKNOWN


def run_operations(run: Run, operations: Value, samples: Samples) -> Samples:
    """`operations` is a callable, or a list of them that branches may have built differently."""
    content = content_of(operations)
    if content is None:
        return _run_in_order(run, (operations,), samples)
    if content.choices:
        return _joined([_run_in_order(run, choice, samples) for choice in content.choices])
    return None if content.items is None else _run_in_order(run, content.items, samples)


def _joined(outcomes: Sequence[Samples]) -> Samples:
    known = [outcome for outcome in outcomes if outcome is not None]
    if len(known) < len(outcomes) or len(set(map(len, known))) != 1:
        return None
    return [reduce(Column.joined, samples) for samples in zip(*known)]


def _run_in_order(run: Run, operations: Sequence[Value], samples: Samples) -> Samples:
    for operation in operations:
        if flaw := _flaw_of(run.machine, operation):
            run.refuse(flaw, operation)
            return None
        if isinstance(operation, Transform):
            samples = _apply(run, operation, samples)
        else:
            samples = _call_own(run, operation, samples)
    last = operations[-1].origin if operations and isinstance(operations[-1], Transform) else None
    return samples and [sample._replace(last_transform=last) for sample in samples]


def _flaw_of(machine: MindSporeMachine, operation: Value) -> Flaw | None:
    if isinstance(operation, Instance):
        return Flaw.NETWORK if operation.is_a(CELL) or operation.is_a(PRIMITIVE) else None
    if isinstance(operation, External):
        symbol = machine.api.symbol(operation.name)
        return Flaw.CLASS if symbol and symbol.kind == "class" else None
    if isinstance(operation, Class):
        return Flaw.CLASS if "__call__" in operation.slots else None
    is_data = scalar_kind(operation) or isinstance(operation, (Const, ListValue, TupleValue))
    return Flaw.NOT_CALLABLE if is_data else None


def _apply(run: Run, transform: Transform, samples: Samples) -> Samples:
    name = transform.name
    if name == "Compose" or name in _CHOOSERS:
        return _apply_several(run, transform, samples)
    if name in ("MixUpBatch", "CutMixBatch"):
        return _mix(run, transform, samples)
    if name == "Duplicate":
        return samples and samples * 2
    if name == "RandomSelectSubpolicy":
        return _after_any_policy(run, transform, samples)
    effect = _EFFECTS.get(name.removesuffix("WithBBox"))
    if effect is None:
        return None
    uses = [Use(run.machine, transform, sample) for sample in samples or [Column("")]]
    takes_several = name.endswith("WithBBox") or transforms.takes(transform.key, Form.TWO_COLUMNS)
    if samples is None and takes_several:
        return None
    try:
        if len(uses) > 1 and not takes_several:
            is_measured = transforms.refusal(transform.key, Form.TWO_COLUMNS)
            if is_measured or name == "TypeCast":
                raise uses[0].refusal(Complaint.SEVERAL_COLUMNS, needed=len(uses))
            return None
        results = []
        for use in uses[: 1 if name.endswith("WithBBox") else None]:
            if name in vision.EFFECTS:
                vision.check_form(use)
            result = effect(use)
            if use.sample.is_pil and not transforms.may_give_pil(transform.key):
                result = result._replace(is_pil=False)
            if result.shape is None and name not in ("TypeCast", "ToType"):
                sides = result.presumed[:2] if name in vision.EFFECTS else ()
                result = result._replace(leading=as_leading(sides))
            results.append(result)
    except RefusedError:
        return samples and [Column("") for _ in samples]
    return results + [Column("", origin=transform.origin) for _ in uses[len(results) :]]


def _after_any_policy(run: Run, transform: Transform, samples: Samples) -> Samples:
    policies = items_of(transform.settings.get("policy")) or (UNKNOWN,)
    pairs = [pair for policy in policies for pair in items_of(policy) or (UNKNOWN,)]
    steps = [(items_of(pair) or (UNKNOWN,))[0] for pair in pairs]
    if run.depth > _MAX_NESTING or not all(isinstance(step, Transform) for step in steps):
        return None
    inner = run._replace(depth=run.depth + 1)
    return _joined([samples, *(_run_in_order(inner, (step,), samples) for step in steps)])


def _apply_several(run: Run, transform: Transform, samples: Samples) -> Samples:
    parts = transform.call.get(0, "transforms")
    if parts is None or content_of(parts) is None or run.depth > _MAX_NESTING:
        return None
    inner = run._replace(depth=run.depth + 1, site=transform.call.site)
    if transform.name == "Compose":
        return run_operations(inner, parts, samples)
    if transform.name == "RandomApply":
        return _joined([samples, run_operations(inner, parts, samples)])
    each = [_run_in_order(inner, (part,), samples) for part in items_of(parts) or (UNKNOWN,)]
    return _joined(each if transform.name == "RandomChoice" else [samples, *each])


def _mix(run: Run, transform: Transform, samples: Samples) -> Samples:
    if samples is None or len(samples) != 2:
        return None
    image, label = samples
    if (image.shape is not None and len(image.shape) != 4) or len(label.shape or (1, 1)) < 2:
        Use(run.machine, transform, image).refusal(Complaint.NO_BATCH)
        return None
    return [image, label._replace(dtype="float32", origin=transform.origin)]


def callable_signature(machine: MindSporeMachine, function: Value) -> Signature | None:
    """A wrapper may take other arguments than what it wraps, so it has none."""
    if isinstance(function, Instance):
        function = attributes.method_of(machine, function, "__call__") or UNKNOWN
    inner = function.function if isinstance(function, Bound) else function
    return None if isinstance(inner, Native) else signature_of(function)


def call_with(
    run: Run, function: Value, values: Sequence[Value] | None, names: Sequence[str]
) -> Value:
    """Call the user's function, unless it cannot take these values."""
    signature = callable_signature(run.machine, function)
    if values is not None and signature and not signature.accepts(len(values)):
        run.refuse(Flaw.ARITY, function, names)
        return UNKNOWN
    with sampling(run.machine):
        call = made_up_call(run.site, *values or (), complete=values is not None)
        return run.machine.call(function, call)


def _call_own(run: Run, function: Value, samples: Samples) -> Samples:
    values = list(map(value_of, samples)) if samples else None
    given = dict(zip(values or (), samples or ()))
    result = call_with(run, function, values, [sample.name for sample in samples or ()])
    if is_none(result):
        run.refuse(Flaw.GIVES_NONE, function)
        return None
    is_one = scalar_kind(result) or isinstance(result, (Tensor, Picture, ListValue, DictValue))
    parts = (result,) if is_one else result.items if isinstance(result, TupleValue) else None
    site = function.origin or run.site
    return (parts and [_sample_of(part, given.get(part), site) for part in parts]) or None


def _sample_of(value: Value, before: Column | None, site: Site) -> Column:
    """What is handed back as it came is still what it was, unless it was changed in place."""
    made = column_of(value, site)
    is_same = before and made[1:3] == before[1:3] and (made.shape or made.leading == before.leading)
    if before and is_same and not isinstance(value, Unknown):
        return before._replace(white=None, classes=None if before.shape else before.classes)
    return made

"""Recurrent layers and attention."""

from __future__ import annotations

from collections.abc import Mapping

from msls.knowledge.traits import Kind, apis_of
from msls.operators.facts import Fault, StateRefused
from msls.operators.registry import NO_SETTINGS, Construction, Operation, operator
from msls.text.language import Text
from msls.values.base import UNKNOWN, Value
from msls.values.constants import truth_of
from msls.values.dimensions import Dim, multiply, shapes_differ, surely_differ
from msls.values.objects import External, Instance, items_of
from msls.values.plain import TRUE, Const, TupleValue, as_dim, as_int
from msls.values.tensors import Tensor

_BATCHES_DIFFER = Text(
    "`{operator}` has its batch on axis {axis}, where {query} and {key} differ; see `batch_first`",
    "`{operator}` 的 batch 在第 {axis} 轴，但 {query} 和 {key} 在该轴上不同；请检查 `batch_first`",
)
_KEYS_AND_VALUES = Text(
    "`{operator}` needs a value for each key, but gets keys {key} and values {value}",
    "`{operator}` 要求每个 key 都有对应的 value，但 key 是 {key}，value 是 {value}",
)


def _state(op: Operation, x: Tensor, needed: tuple[Dim, ...]) -> Value:
    """Check the state that is given, and return the next one."""
    given = op.get(1, "hx")
    for state in items_of(given) or (given,):
        if not isinstance(state, Tensor) or state.shape is None:
            continue
        differs = any(surely_differ(a, b) for a, b in zip(state.shape, needed))
        if differs or len(state.shape) != len(needed):
            op.emit(StateRefused(op, state, needed))
    following = x.derived(needed)
    return TupleValue((following,) * op.traits.states) if op.traits.states > 1 else following


@operator(*apis_of(Kind.RECURRENT))
def recurrent(op: Operation) -> Value:
    x = op.tensor()
    shape = op.require_rank(x, 3)
    if shape is not None:
        op.require_size(x, -1)
    first, second, _ = shape or (None, None, None)
    ways = {True: 2, False: 1, None: None}[op.flag(None, "bidirectional")]
    batch = {True: first, False: second, None: None}[op.flag(None, "batch_first")]
    hidden = as_dim(op.setting(op.traits.gives))
    state = _state(op, x, (multiply(ways, as_dim(op.setting("num_layers"))), batch, hidden))
    return TupleValue((x.derived((first, second, multiply(ways, hidden))), state))


@operator(*apis_of(Kind.RECURRENT_STEP))
def recurrent_step(op: Operation) -> Value:
    x = op.tensor()
    op.require_size(x, -1)
    if x.shape is None or op.require_rank(x, 2) is None:
        return UNKNOWN
    return _state(op, x, (x.shape[0], as_dim(op.setting(op.traits.gives))))


@operator(*apis_of(Kind.ATTENTION))
def attention(op: Operation) -> Value:
    query, key, value = (op.tensor(n, name) for n, name in enumerate(("query", "key", "value")))
    op.require_size(query, -1)
    for source, width in ((key, "kdim"), (value, "vdim")):
        op.require_size(source, -1, width if op.setting(width) else op.traits.takes)
    if key.shape and value.shape and shapes_differ(key.shape[:-1], value.shape[:-1]):
        op.refuse(Fault.OPERANDS, _KEYS_AND_VALUES, key=key, value=value)
    elif query.shape and key.shape:
        op.require_rank(key, len(query.shape))
        _require_one_batch(op, query, key, op.flag(None, "batch_first"))
    output = query.with_last(as_dim(op.setting(op.traits.takes)))
    has_weights = op.get(4, "need_weights") or TRUE
    if not isinstance(has_weights, Const):
        return TupleValue(None)
    return TupleValue(
        (output, _attention_weights(op, query, key)) if has_weights.value else (output,)
    )


def _require_one_batch(op: Operation, query: Tensor, key: Tensor, is_first: bool | None) -> None:
    if (
        query.shape
        and key.shape
        and len(query.shape) == len(key.shape) == 3
        and is_first is not None
    ):
        axis = 0 if is_first else 1
        if surely_differ(query.shape[axis], key.shape[axis]):
            op.refuse(Fault.OPERANDS, _BATCHES_DIFFER, axis=axis, query=query, key=key)


def _attention_weights(op: Operation, query: Tensor, key: Tensor) -> Tensor:
    """Averaged over the heads, as by default."""
    is_first = op.flag(None, "batch_first")
    is_plain = op.get(6, "average_attn_weights") is None and is_first is not None
    has_more_keys = any(op.flag(None, n) is not False for n in ("add_bias_kv", "add_zero_attn"))
    if (
        not query.shape
        or not key.shape
        or {len(query.shape), len(key.shape)} != {3}
        or not is_plain
    ):
        return query.derived(None)
    batch, length = (0, 1) if is_first else (1, 0)
    keys = None if has_more_keys else key.shape[length]
    return query.derived((query.shape[batch], query.shape[length], keys))


@operator("nn.Transformer")
def transformer(op: Operation) -> Value:
    source, target = op.tensor(0, "src"), op.tensor(1, "tgt")
    for x in (source, target):
        op.require_size(x, -1, "d_model")
    return target.alike()


def _transformed(op: Operation, layer: Mapping[str, Value]) -> Value:
    """`layer` has the settings of an encoder or a decoder layer."""
    x, width = op.tensor(0, "src", "tgt"), layer.get("d_model")
    # The name is for a fix, which needs the setting to be this layer's own.
    setting = "d_model" if layer is op.settings else None
    op.require_equal(x, -1, as_int(width), setting)
    if op.traits.attends_to_memory:
        memory = op.tensor(1, "memory")
        op.require_equal(memory, -1, as_int(width), setting)
        _require_one_batch(op, x, memory, truth_of(layer.get("batch_first", UNKNOWN)))
    return x.alike() if width is None else x.with_last(as_dim(width))


@operator(*apis_of(Kind.TRANSFORMER_LAYER))
def transformer_layer(op: Operation) -> Value:
    return _transformed(op, op.settings)


@operator(*apis_of(Kind.TRANSFORMER_STACK))
def transformer_stack(op: Operation) -> Value:
    layer = op.setting("encoder_layer", "decoder_layer")
    is_built_in = isinstance(layer, Instance) and isinstance(layer.mro[0], External)
    held = layer.slots.values() if is_built_in and isinstance(layer, Instance) else ()
    return _transformed(
        op, next((v.settings for v in held if isinstance(v, Construction)), NO_SETTINGS)
    )

"""Recurrent layers and attention."""

from __future__ import annotations

from msls.operators.facts import StateRefused
from msls.operators.registry import Operation, operator, within
from msls.values.base import UNKNOWN, Value
from msls.values.dimensions import Dim, multiply, surely_differ
from msls.values.objects import items_of
from msls.values.plain import TRUE, Const, TupleValue, as_dim
from msls.values.tensors import Tensor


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
    return TupleValue((following,) * 2) if op.short_name.startswith("LSTM") else following


@operator(*within("nn", "LSTM GRU RNN"))
def recurrent(op: Operation) -> Value:
    x = op.tensor()
    shape = op.require_rank(x, 3)
    if shape is not None:
        op.require_size(x, -1, "input_size")
    first, second, _ = shape or (None, None, None)
    ways = {True: 2, False: 1, None: None}[op.flag(None, "bidirectional")]
    batch = {True: first, False: second, None: None}[op.flag(None, "batch_first")]
    hidden = as_dim(op.setting("hidden_size"))
    state = _state(op, x, (multiply(ways, as_dim(op.setting("num_layers"))), batch, hidden))
    return TupleValue((x.derived((first, second, multiply(ways, hidden))), state))


@operator(*within("nn", "LSTMCell GRUCell RNNCell"))
def recurrent_step(op: Operation) -> Value:
    x = op.tensor()
    op.require_size(x, -1, "input_size")
    if x.shape is None or len(x.shape) != 2:
        return UNKNOWN
    return _state(op, x, (x.shape[0], as_dim(op.setting("hidden_size"))))


@operator("nn.MultiheadAttention")
def attention(op: Operation) -> Value:
    query, key, value = (op.tensor(n, name) for n, name in enumerate(("query", "key", "value")))
    op.require_size(query, -1, "embed_dim")
    for source, width in ((key, "kdim"), (value, "vdim")):
        op.require_size(source, -1, width if op.setting(width) else "embed_dim")
    output = query.with_last(as_dim(op.setting("embed_dim")))
    has_weights = op.get(4, "need_weights") or TRUE
    if not isinstance(has_weights, Const):
        return TupleValue(None)
    return TupleValue((output, query.derived(None)) if has_weights.value else (output,))


@operator(*within("nn", "TransformerEncoderLayer TransformerDecoderLayer"))
def transformer_layer(op: Operation) -> Value:
    x = op.tensor(0, "src", "tgt")
    op.require_size(x, -1, "d_model")
    return x.with_last(as_dim(op.setting("d_model")))


@operator(*within("nn", "TransformerEncoder TransformerDecoder"))
def transformer_stack(op: Operation) -> Value:
    return op.tensor(0, "src", "tgt").alike()

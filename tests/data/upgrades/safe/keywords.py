import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

A = Tensor(np.array([[1.0, 5.0, 2.0], [4.0, 3.0, 2.0]], np.float32))
B = Tensor(np.array([[2.0, 2.0, 2.0], [0.5, 7.0, 1.0]], np.float32))
IDS = Tensor(np.array([1, 1, 3, 2, 2], np.int32))


def old_reductions():
    return (
        A.prod(axis=1, keep_dims=True), A.prod(0, keep_dims=True),
        A.logsumexp(axis=1, keepdims=True), ops.logsumexp(A, axis=0, keep_dims=True),
    )  # fmt: skip


def old_consecutive():
    results = (
        IDS.unique_consecutive(return_idx=True, axis=0),
        ops.unique_consecutive(IDS, return_idx=True, axis=0),
        ops.UniqueConsecutive(return_idx=True, axis=0)(IDS)[:2],
    )
    # The indices were int32, and are int64.
    return [(values, indices.astype(ms.int64)) for values, indices in results]


def old_second_operands():
    return (
        ops.ge(x=A, y=B), ops.gt(x=A, y=B), ops.le(x=A, y=B), ops.less(x=A, y=B), ops.ne(x=A, y=B),
        ops.kron(x=A, y=B), ops.maximum(x=A, y=B), ops.minimum(x=A, y=B), ops.isclose(x1=A, x2=B),
        ops.where(A > B, x=A, y=B), ops.select(cond=A > B, x=A, y=B),
    )  # fmt: skip


def old_others():
    ones = ops.ones((2, 3), ms.float32)
    return (
        ops.tile(A, multiples=(2, 1)), ops.transpose(A, input_perm=(1, 0)),
        A.masked_scatter(A > B, tensor=B),
        ops.binary_cross_entropy_with_logits(logits=A, label=B / 7, weight=ones, pos_weight=ones),
    )  # fmt: skip


def old_cache_of_a_parameter_server():
    table = Tensor(np.arange(8, dtype=np.float32).reshape(4, 2))
    return nn.EmbeddingLookup(4, 2, table, "DEVICE", sparse=False, vocab_cache_size=0)(IDS)

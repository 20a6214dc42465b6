"""Which rule reports labels that a loss refuses."""

from __future__ import annotations

from msls.knowledge.dtypes import FLOATS
from msls.operators.facts import LabelsRefused


def lacks_sparse(fact: LabelsRefused) -> bool:
    """Whether a `Model` or a wrapper gives class numbers to a loss that takes one-hot rows."""
    op, labels = fact.op, fact.labels
    if op.name != "mindspore.nn.SoftmaxCrossEntropyWithLogits" or op.call.is_written:
        return False
    are_numbers = len(labels.shape or ()) == 1 and labels.dtype not in FLOATS
    return are_numbers and op.made is not None and len(fact.needed or ()) == 2

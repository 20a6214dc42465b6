import mindspore as ms
from mindspore import ops
from mindspore.nn.loss.loss import _Loss


class Distance(_Loss):
    def __init__(self):
        super().__init__()

    def construct(self, logits, labels):
        return self.get_loss(ops.abs(logits - labels))  # error: MS503


Distance()(ops.ones((2, 3), ms.float32), ops.ones((2, 4), ms.float32))

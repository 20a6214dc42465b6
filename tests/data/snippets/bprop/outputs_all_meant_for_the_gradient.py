import mindspore as ms
from mindspore import Tensor, nn, ops


def two_objectives(x):
    loss = (x * 2).sum()
    pred_norm = (x * 3).sum()
    return loss, pred_norm


def make_step(net, loss_fn, optimizer):
    def forward(data, label):
        logits = net(data)
        label = label.astype(ms.int32)
        loss = loss_fn(logits, label)
        logits = ops.stop_gradient(logits)
        return loss, logits, label

    step = ms.value_and_grad(forward, None, optimizer.parameters)

    def train(data, label):
        return step(data, label)

    return train


(first, second), dx = ms.value_and_grad(two_objectives)(Tensor([1.0]))
assert first + second == dx[0] == 5

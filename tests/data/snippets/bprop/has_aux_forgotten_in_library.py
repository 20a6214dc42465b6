import mindspore as ms

def make_step(net, loss_fn, optimizer):
    def forward(data, label):
        logits = net(data)
        loss = loss_fn(logits, label)
        return loss, logits

    step = ms.value_and_grad(forward, None, optimizer.parameters)  # warning: MS110

    def train(data, label):
        return step(data, label)

    return train

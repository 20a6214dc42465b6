import mindspore as ms
from mindspore import nn, ops

x = ops.ones((2, 3))
net = nn.SequentialCell(nn.Dense(3, 3), nn.Dense(3, 3))
head_only = nn.SGD(net[1].trainable_params())
grad_fn = ms.grad(net, None, net.trainable_params())  # error: MS651 "has 2 Parameters, but gets 4"
head_only(grad_fn(x))
print(net[1].weight.asnumpy())

backwards = nn.Adam(net.trainable_params()[::-1])
by_list = ops.GradOperation(get_by_list=True)
weights = ms.ParameterTuple(net.trainable_params())
backwards(ops.clip_by_global_norm(by_list(net, weights)(x)))  # error: MS651 "another order"

swapped = nn.SGD([{"params": net[1].trainable_params()}, {"params": net[0].trainable_params()}])
_, grads = ms.value_and_grad(net, None, weights)(x)  # warning: MS651 "`0.weight` is applied to `1.weight`"
swapped(grads)

plain = nn.SGD(net.trainable_params())
plain(ms.value_and_grad(net, None, plain.parameters)(x))  # error: MS651 "only the gradients"
head_only((ops.ones(3), ops.ones((3, 3))))  # error: MS651 "gradient 0 has shape"

old_head = nn.SGD(net.trainable_params())
net = nn.SequentialCell(net[0], nn.Dense(3, 3))
old_head(ms.grad(net, None, net.trainable_params())(x))  # warning: MS651 "another Parameter"

first = {id(p) for p in net[0].trainable_params()}
rest = [p for p in net.trainable_params() if id(p) not in first]
regrouped = nn.SGD([{"params": rest}, {"params": net[0].trainable_params()}])
grads = ms.grad(net, None, net.trainable_params())(x)  # warning: MS651 "another order"
regrouped(tuple(0.5 * g for g in grads))

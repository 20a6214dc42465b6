from mindspore import nn

net = nn.SequentialCell(nn.Dense(3, 3), nn.BatchNorm1d(3))
weights = net.trainable_params()
norms = list(filter(lambda p: "bn" in p.name, weights))
nn.SGD([{"params": weights}, {"params": norms}])  # error: MS655 "group 1"
nn.SGD([{"params": filter(lambda p: p.ndim > 1, weights)}])  # warning: MS655 "never trained"
nn.SGD(nn.ReLU().trainable_params())  # error: MS655 "`ReLU` has none"
nn.SGD(weights + weights[:1])  # error: MS656 "`0.weight` twice"
nn.SGD([{"params": weights, "momentum": 0.9}])  # error: MS657 "no `momentum`"
nn.SGD([{"lr": 0.1}])  # error: MS657 "no `params`"
nn.SGD([{"params": net[0].weight}])  # error: MS657 "not one Parameter"
nn.SGD([{"params": weights, "order_params": weights}])  # error: MS657 "of its own"
nn.SGD([{"params": weights[:2]}, {"order_params": weights}])  # error: MS657 "`1.gamma`"
nn.SGD([weights[0], {"params": weights[1:]}])  # error: MS657 "not both"
nn.SGD([{"params": weights, "lr": [0.1] * 3}], [0.1] * 4)  # error: MS657 "3 and 4"

for parameter in weights:
    parameter.requires_grad = False
nn.SGD(net.trainable_params())  # error: MS655

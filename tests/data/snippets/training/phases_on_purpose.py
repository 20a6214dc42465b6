import mindspore as ms
from mindspore import nn, ops


def block():
    return nn.SequentialCell(nn.Dense(3, 3), nn.BatchNorm1d(3), nn.Dropout(p=0.1))


x = ops.ones((2, 3))
teacher, student = block(), block()
optimizer = nn.SGD(student.trainable_params())


def distance(x):
    return ((student(x) - teacher(x)) ** 2).sum()


grad_fn = ms.grad(distance, None, optimizer.parameters)
for epoch in range(2):
    student.set_train()
    for batch in range(2):
        sample = student(x)
        optimizer(grad_fn(x))
    student.set_train(False)
    student(x)

# Dropout at inference, for a spread of predictions.
student.set_train()
draws = [student(x) for _ in range(2)]

# Fine-tuning with the statistics frozen.
tuned = block().set_train(False)
nn.TrainOneStepCell(tuned, nn.SGD(tuned.trainable_params()))(x)

# Only a head is trained.
probe = nn.SequentialCell(block(), nn.Dense(3, 1))
nn.TrainOneStepCell(probe, nn.SGD(probe[1].trainable_params()))(x)

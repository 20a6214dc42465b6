# run: no (it needs CIFAR's files)
import mindspore as ms
from mindspore import nn
from mindspore.dataset import Cifar10Dataset, transforms, vision


def batches(*on_labels):
    data = Cifar10Dataset("cifar").map([vision.Rescale(1 / 255, 0), vision.HWC2CHW()], "image")
    return data.map([*on_labels, transforms.TypeCast(ms.int32)], "label").batch(8)


def model(classes):
    net = nn.SequentialCell(nn.Flatten(), nn.Dense(3072, classes))
    return ms.Model(net, nn.CrossEntropyLoss(), nn.SGD(net.trainable_params()))


model(10).train(1, batches())
model(2).train(1, batches(lambda label: label % 2))
model(2).train(1, batches().filter(lambda label: label.max() < 2, "label"))
model(9).train(1, batches())  # warning: MS671 "scores 9 classes"

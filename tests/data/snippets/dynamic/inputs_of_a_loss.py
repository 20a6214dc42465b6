# options: --mode graph
import mindspore as ms
from mindspore import nn

net = nn.SequentialCell([nn.Flatten(), nn.Dense(16, 3)])
loss = nn.SoftmaxCrossEntropyWithLogits(sparse=True)
images = ms.Tensor(shape=[None, 1, 4, 4], dtype=ms.float32)
labels = ms.Tensor(shape=[None], dtype=ms.int32)
net.set_inputs(images)
loss.set_inputs(images, labels)


def train(data):
    ms.Model(net, loss, nn.SGD(net.trainable_params())).train(1, data)

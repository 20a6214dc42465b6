import numpy as np
import mindspore as ms
from mindspore import nn


def batches():
    arrays = {"x": np.ones((4, 3), np.float32), "y": np.ones(4, np.int32)}
    return ms.dataset.NumpySlicesDataset(arrays).batch(2)


class ByHand(ms.Callback):
    def on_train_epoch_end(self, run_context):
        if run_context.original_args().cur_epoch_num % 2:
            net.set_train(False)  # warning: MS653 "does not set it back"
            net(ms.ops.ones((2, 3)))


class SetsBack(ms.Callback):
    def on_train_epoch_end(self, run_context):
        net.set_train(False)
        net(ms.ops.ones((2, 3)))
        net.set_train()


class ByItsModel(ms.Callback):
    def on_train_step_end(self, run_context):
        print(net(ms.ops.ones((2, 3))))

    def on_train_epoch_end(self, run_context):
        model.eval(batches())


class Forgets(ms.Callback):
    def on_train_epoch_end(self, run_context):
        for x, _ in batches():
            net(x)  # warning: MS654


net = nn.SequentialCell(nn.Dense(3, 2), nn.BatchNorm1d(2))
model = ms.Model(net, nn.CrossEntropyLoss(), nn.SGD(net.trainable_params()), {"acc"})
model.train(2, batches(), SetsBack())
model.train(2, batches(), ByItsModel())
model.train(2, batches(), ByHand())
model.train(2, batches(), Forgets())

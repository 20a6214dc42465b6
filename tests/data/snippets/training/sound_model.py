import numpy as np
import mindspore as ms
from mindspore import nn
from mindspore.train import Accuracy, Callback, LossMonitor, Model


def batches():
    arrays = {"x": np.ones((4, 3), np.float32), "y": np.ones(4, np.int32)}
    return ms.dataset.NumpySlicesDataset(arrays).batch(2)


class Tally(Callback):
    def on_train_begin(self, run_context):
        run_context.original_args().tally = 0

    def on_train_step_begin(self, run_context):
        arguments = run_context.original_args()
        if arguments.cur_step_num > 1:
            print(arguments.net_outputs, arguments.tally)

    def on_train_epoch_end(self, run_context):
        arguments = run_context.original_args()
        self.on_epoch_end(arguments.get("metrics"))
        if "metrics" in arguments:
            print(arguments.metrics)

    def on_epoch_end(self, metrics):
        print(metrics)


net = nn.SequentialCell(nn.Dense(3, 2), nn.BatchNorm1d(2))
optimizer = nn.SGD(net.trainable_params(), [0.1] * 4)
model = Model(net, nn.CrossEntropyLoss(), optimizer, metrics={"top": Accuracy()})
model.train(2, batches(), [Tally(), LossMonitor()])
print(model.eval(batches())["top"], net(ms.ops.ones((2, 3))))

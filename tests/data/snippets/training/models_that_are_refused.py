import numpy as np
import mindspore as ms
from mindspore import nn
from mindspore.train import Accuracy, Callback, CheckpointConfig, EarlyStopping, LossMonitor, Model


def batches(*extra):
    arrays = (np.ones((4, 3), np.float32), np.ones(4, np.int32), *extra)
    return ms.dataset.NumpySlicesDataset({"xyz"[n]: a for n, a in enumerate(arrays)}).batch(2)


class Old(Callback):
    def step_end(self, run_context):  # error: MS664 "refuses"
        pass


class Eager(Callback):
    def on_train_begin(self, run_context):
        print(run_context.original_args().cur_epoch_num)  # error: MS665 "before the first"

    def on_train_epoch_end(self, run_context):
        print(run_context.original_args().metrics)  # error: MS665 "`Model.train` have no"

    def on_train_end(self):  # error: MS664 "run's context"
        pass


net, loss = nn.Dense(3, 2), nn.CrossEntropyLoss()
optimizer = nn.SGD(net.trainable_params())
Model(net, optimizer, loss)  # error: MS662 "the order is"
Model(net, nn.CrossEntropyLoss, optimizer)  # error: MS662 "not the class"
Model(net, loss, amp_level="O2")  # error: MS662 "needs an optimizer"
Model(net, loss, optimizer, metrics=["acc"])  # error: MS663 "not a list"
Model(net, loss, optimizer, metrics={"acc": Accuracy})  # error: MS663 "a class"
Model(net, loss, optimizer, metrics={Accuracy()})  # error: MS663 "needs a dict"
Model(net, loss, optimizer).eval(batches())  # error: MS662 "no `metrics`"
Model(net, loss).train(1, batches())  # warning: MS667 "no optimizer"
Model(net, loss, nn.SGD(nn.Dense(3, 2).trainable_params())).train(1, batches())  # warning: MS667 "none of"
Model(net, optimizer=optimizer).train(1, batches())  # error: MS661 "each of the 2 columns"
Model(nn.WithLossCell(net, loss), loss, optimizer).train(1, batches())  # error: MS661 "only the first"

model = Model(net, loss, optimizer, metrics={"accuracy"})
model.train(1, batches().create_tuple_iterator())  # error: MS661 "its iterator"
model.train(2, batches(), initial_epoch=2)  # error: MS662 "initial_epoch"
model.eval(batches(np.ones(4)))  # error: MS661 "has 3"
print(model.eval(batches())["acc"])  # error: MS663 "only accuracy"
model.train(1, batches(), [LossMonitor])  # error: MS664 "not called"
model.train(1, batches(), [CheckpointConfig()])  # error: MS664 "CheckpointConfig"
model.train(1, batches(), Eager())
model.fit(1, batches(), batches(), callbacks=[Old()])
model.fit(1, batches(), batches(), callbacks=EarlyStopping("acc"))  # warning: MS663 "never acts"

by_epoch = nn.SGD(net.trainable_params(), nn.cosine_decay_lr(0.0, 0.1, 3, 1, 3))  # warning[2.0]: MS658  # error[2.10]: MS658 "takes 6 steps"
Model(net, loss, by_epoch).train(3, batches())

ms.Model(net, eval_network=nn.WithEvalCell(net, loss), metrics={"acc"}).eval(batches())  # error: MS663 "all 3 outputs"
only_loss = Model(net, eval_network=nn.WithLossCell(net, loss), metrics={"acc"}, eval_indexes=[0, 1, 2])
only_loss.eval(batches())  # error: MS663 "three outputs"
scheduled = Model(net, loss, nn.SGD(net.trainable_params(), [0.1] * 9), metrics={"acc"})
scheduled.fit(2, batches(), batches(), callbacks=ms.ReduceLROnPlateau("acc"))  # warning: MS659
optimizer(ms.grad(net)(ms.ops.ones((2, 3))))  # warning: MS651 "one Tensor"
optimizer.learning_rate = 0.5  # error: MS302


class Direct(Callback):
    def on_train_step_end(self, run_context):
        print(run_context.cur_step_num)  # error: MS665 "original_args()"


class Unfinished(ms.Metric):
    def __init__(self):
        super().__init__()

    def update(self, *inputs):
        pass


model.train(1, batches(), Direct())
Unfinished()  # error: MS663 "no `clear`"

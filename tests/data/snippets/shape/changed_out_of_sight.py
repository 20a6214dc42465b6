import contextlib
import json
import threading

from mindspore import nn, ops

X = ops.ones((1, 4))


def hidden(value):
    return json.loads(json.dumps(value))


class Settings:
    width = 3

    def __init__(self):
        self.size = 3

    def grow(self):
        self.size = 4

    def __enter__(self):
        self.grow()

    def __exit__(self, *_):
        pass


class Net(nn.Cell):
    def __init__(self, width=3, size=4):
        super().__init__()
        self.dense, self.size = nn.Dense(width, 2), size

    def construct(self, x):
        return self.dense(x.reshape(1, self.size))


def use(size):
    nn.Dense(size, 2)(X)


for key, value in hidden({"width": 4}).items():
    setattr(Settings, key, value)
use(Settings.width)

first, second = Settings(), Settings()
(first if hidden(True) else second).size = 4
use(first.size)

outer = part = Settings()
outer.inner = Settings()
for key in hidden(["inner"]):
    part = getattr(part, key)
setattr(part, hidden("size"), 4)
use(outer.inner.size)

chosen = Settings()
getattr(chosen, hidden("grow"))()
use(chosen.size)

threaded = Settings()
worker = threading.Thread(target=threaded.grow)
worker.start()
worker.join()
use(threaded.size)

entered = Settings()
with entered:
    use(entered.size)


@contextlib.contextmanager
def widened():
    managed.size = 4
    yield


managed = Settings()
with widened():
    use(managed.size)

net = Net()
for name in list(net.name_cells()):
    setattr(net, name, nn.Dense(4, 2))
net(X)

net = Net()
net._cells["dense"] = nn.Dense(4, 2)
net(X)

net = Net()
net.insert_child_to_cell(hidden("dense"), nn.Dense(4, 2))
net(X)

net = Net(4, 3)
for _, cell in net.cells_and_names():
    cell.size = 4
net(X)


def resize(cell):
    cell.size = 4


Net(4, 3).apply(resize)(X)

SIZE = 3
globals().update(hidden({"SIZE": 4}))
use(SIZE)

SIZE = 3
exec("SIZE = 4")
use(SIZE)

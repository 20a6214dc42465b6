import mindspore as ms
from src.factory import build

if __name__ == "__main__":
    ms.set_context(mode=ms.GRAPH_MODE)
    net = build("tiny")
    step = ms.nn.TrainOneStepCell(
        ms.nn.WithLossCell(net, ms.nn.MSELoss()), ms.nn.SGD(net.trainable_params())
    )
    step(ms.ops.ones((1, 2), ms.float32), ms.ops.ones((1, 2), ms.float32))

import argparse

import mindspore as ms


class Net(ms.nn.Cell):
    def construct(self, x):
        return x * len({1, 2})  # information: MS303


parser = argparse.ArgumentParser()
parser.add_argument("--graph", action="store_true")
if parser.parse_known_args()[0].graph:
    ms.set_context(mode=ms.GRAPH_MODE)
Net()(ms.Tensor([1.0]))

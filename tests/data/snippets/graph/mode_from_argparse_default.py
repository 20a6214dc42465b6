import argparse

import mindspore as ms


class Net(ms.nn.Cell):
    def construct(self, x):
        return x * len({1, 2})  # warning: MS303


parser = argparse.ArgumentParser()
parser.add_argument("--run-mode", default="graph")
args = parser.parse_args()
print(vars(args))
ms.set_context(mode=ms.GRAPH_MODE if args.run_mode == "graph" else ms.PYNATIVE_MODE)
Net()(ms.Tensor([1.0]))

import sys

from mindspore import nn, ops


class Generating(nn.Cell):
    def generate(self, x, has_encoder):
        if has_encoder:
            x = self.encode(x)  # information: MS714
            return self(x, encoded=True)  # information: MS351
        return self(x)


class Decoder(Generating):
    def construct(self, x):
        return x


print(Decoder().generate(ops.ones(2), len(sys.stdin.readline()) > 5))

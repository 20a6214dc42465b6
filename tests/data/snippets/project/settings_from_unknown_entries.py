import argparse
import json
import zlib

from mindspore import nn


class Config:
    def __init__(self, entries):
        for key, value in entries.items():
            setattr(self, key, value)


config = Config(json.loads(zlib.decompress(zlib.compress(b'{"width": 4}'))))
parser = argparse.ArgumentParser()
parser.add_argument("--rank", type=int, default=0)
config.rank = parser.parse_args([]).rank
print(nn.Dense(config.width, 2))

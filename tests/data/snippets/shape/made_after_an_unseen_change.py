import json
import types

from mindspore import nn, ops


class Settings:
    def __init__(self):
        self.size, self.rate = 3, 3


earlier = Settings()
unknown = types.SimpleNamespace(**json.loads("{}"))
unknown.size = 4
print(globals()["nn"])
nn.Dense(Settings().size, 2)(ops.ones((1, 4)))  # error: MS501
nn.Dense(earlier.rate, 2)(ops.ones((1, 4)))  # error: MS501
earlier.size = 5
nn.Dense(earlier.size, 2)(ops.ones((1, 4)))  # error: MS501

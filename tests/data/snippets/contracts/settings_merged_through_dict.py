from mindspore import nn


class Config:
    def __init__(self, **entries):
        self.merge(entries)

    def merge(self, entries):
        self.__dict__.update(entries)


config = Config()
config.width = None
config.merge({"width": 4})
print(nn.Dense(config.width, 2))

import mindspore as ms
from settings import config

config.compute_type = ms.float16


def report(result):
    print(result)

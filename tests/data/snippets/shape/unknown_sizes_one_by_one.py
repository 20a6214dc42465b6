import json

from mindspore import ops

height, width = json.loads("[4, 6]"[:])


def canvas(channels):
    picture = ops.zeros(channels, height, width)  # error: MS209 "one tuple"
    return picture.narrow(1, 0, 2)


def table(rows):
    return ops.Zeros()(rows, width)[:, 0]  # silent: MS517


print(canvas(3), table(5))

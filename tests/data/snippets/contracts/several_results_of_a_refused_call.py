import argparse

import numpy as np
from mindspore import ops

parser = argparse.ArgumentParser()
parser.add_argument("--rows", type=int, default=3)
options = parser.parse_args([])

scores = np.zeros((options.rows, 4), "float32")
_, places = ops.TopK()(scores, 2)  # error: MS751
print(places.asnumpy())  # silent: MS710

# run: no (it needs a checkpoint)
import argparse

import mindspore as ms

parser = argparse.ArgumentParser()
parser.add_argument("--checkpoint", type=str, default=False)
print(ms.load_checkpoint(parser.parse_args().checkpoint))

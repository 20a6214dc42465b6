import os
import time

import mindspore as ms


class Endless(ms.nn.Cell):
    def __init__(self):
        super().__init__()
        with open(os.path.expanduser("~/endless.pid"), "w") as file:
            file.write(str(os.getpid()))
        while True:
            time.sleep(1)

    def construct(self):
        return 1


Endless()

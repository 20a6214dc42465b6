import os
import time

import mindspore as ms

print(ms.__version__)
with open(os.path.expanduser("~/endless.pid"), "w") as file:
    file.write(str(os.getpid()))
while True:
    time.sleep(1)

import mindspore as ms
import mindspore.dataset as ds
import numpy as np
from mindspore import nn, ops
from mindspore.dataset import transforms, vision

import os

for attempt in range(2):
    for name in ("rows.mr", "rows.mr.db"):
        if os.path.exists(name):
            os.remove(name)
    writer = ms.mindrecord.FileWriter("rows.mr")
    writer.add_schema({"label": {"type": "int32"}})
    writer.write_raw_data([{"label": 1}])
    writer.commit()

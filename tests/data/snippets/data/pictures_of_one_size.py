import mindspore as ms
import mindspore.dataset as ds
import numpy as np
from mindspore import nn, ops
from mindspore.dataset import transforms, vision

import os
from PIL import Image

os.makedirs("photos/cat", exist_ok=True)
for number in range(2):
    Image.new("RGB", (40, 30)).save(f"photos/cat/{number}.jpg")
data = ds.ImageFolderDataset("photos", decode=True).map(vision.Resize(16))
print(list(data.batch(2)))  # silent: MS456

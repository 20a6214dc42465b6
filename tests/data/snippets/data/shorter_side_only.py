# fix: repairs
import mindspore as ms
import mindspore.dataset as ds
import numpy as np
from mindspore import nn, ops
from mindspore.dataset import transforms, vision

import os
from PIL import Image

os.makedirs("photos/cat", exist_ok=True)
for width in (30, 60):
    Image.new("RGB", (width, 30)).save(f"photos/cat/{width}.jpg")
data = ds.ImageFolderDataset("photos", decode=True).map(vision.Resize(16))
print(list(data.batch(2)))  # warning: MS456

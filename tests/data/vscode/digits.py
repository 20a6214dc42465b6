import mindspore.dataset as ds
from mindspore.dataset import vision

data = ds.MnistDataset("mnist")
data = data.map(vision.ToTensor(), "image")
data = data.batch(32)

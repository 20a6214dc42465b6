# releases: 2.0
from mindspore import Tensor, nn
from mindspore.dataset.transforms.c_transforms import Compose
from mindspore.dataset.vision import c_transforms, py_transforms
from PIL import Image

# This `Compose` gives the array itself, where the others give a tuple.
steps = Compose([c_transforms.Resize((8, 8)), py_transforms.ToTensor()])
picture = Tensor(steps(Image.new("RGB", (9, 9)).convert("RGB")))
print(nn.Conv2d(3, 4, 3)(picture.expand_dims(0)))

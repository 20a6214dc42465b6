import numpy as np
from mindspore.dataset import transforms, vision

steps = transforms.Compose([vision.ToPIL(), vision.Resize((4, 6)), vision.ToTensor()])
first = steps(np.ones((9, 9, 3), "uint8"))[0]
print(first.reshape(4, 6))  # error[>=2.7]: MS506

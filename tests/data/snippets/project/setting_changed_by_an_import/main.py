from evaluation import report
from mindspore import Tensor
from settings import config

scale = Tensor([1.0], dtype=config.compute_type)
report(scale)

from mindspore.nn import *


class Product(Cell):
    def construct(self, left, right):
        return left * right

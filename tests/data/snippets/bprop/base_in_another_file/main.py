# fix: repairs
import mindspore
from layers import Product as Base


class Child(Base):
    def bprop(self, left, right, grad_output):  # error: MS101
        return grad_output * right, grad_output * left


mindspore.grad(Child())(mindspore.Tensor([1.0]), mindspore.Tensor([2.0]))

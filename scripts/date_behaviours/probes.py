"""Code that changed its effect between 2.0 and 2.7. A probe takes no arguments.

It returns whether the result is the one that its author meant, or it raises.
"""

import random

import mindspore as ms
import numpy as np
from mindspore import Parameter, Tensor, nn, ops

F32 = ops.DataType.F32_Default
TABLE = np.array([1.0, 2.0], np.float32)


def ones(*shape, dtype=np.float32):
    return Tensor(np.ones(shape, dtype))


def same(tensor, expected):
    return tensor.shape == np.shape(expected) and np.allclose(tensor.asnumpy(), expected)


def ran(result):
    return bool(str(result))


def cell(construct, **members):
    """Compiled in graph mode only, unlike a function under `jit`."""
    return type("Probe", (nn.Cell,), {"construct": construct, **members})()


def dynamic(net, *shape):
    net.set_inputs(Tensor(shape=shape, dtype=ms.float32))
    return net


def doubling(**options):
    return ops.Custom(lambda x: x * 2, lambda shape: shape, ms.float32, **options)


class Holder(nn.Cell):
    def __init__(self, inner):
        super().__init__()
        self.inner = inner

    def construct(self, *inputs):
        return self.inner(*inputs)


# Backward functions


class Product(nn.Cell):
    def construct(self, x, y):
        return x * y


def gradient(bprop, position, y=None):
    net = Holder(type("Probe", (Product,), {"bprop": bprop})())
    return ms.grad(net, position)(ones(2, 3), ones(2, 3) if y is None else y)


def cell_bprop_with_optional_parameters():
    def bprop(self, x, y, out, dout, factor=3):
        return dout * factor, dout

    return same(gradient(bprop, 0), np.full((2, 3), 3))


def cell_bprop_omits_unwanted_gradient():
    def bprop(self, x, y, out, dout):
        return (dout * 3,)

    net = type("Probe", (Product,), {"bprop": bprop})()
    return same(ms.grad(net)(ones(2), ones(2)), [3, 3])


def custom_bprop_omits_unwanted_gradient():
    def bprop(x, y, out, dout):
        return (dout * 3,)

    op = ops.Custom(lambda x, y: x * y, lambda x, y: x, ms.float32, "pyfunc", bprop=bprop)
    return same(ms.grad(Holder(op), 0)(ones(2), ones(2)), [3, 3])


def bprop_returns_none_gradient():
    def bprop(self, x, y, out, dout):
        return dout * 3, None

    return same(gradient(bprop, 0), np.full((2, 3), 3))


def cell_gradient_not_reduced():
    def bprop(self, x, y, out, dout):
        return dout, dout

    return same(gradient(bprop, 1, ones(3)), [2, 2, 2])


def _transposing(self, x, y, out, dout):
    return dout, dout.T


def cell_gradient_of_other_shape():
    return gradient(_transposing, 1).shape == (2, 3)


def unwanted_cell_gradient_of_other_shape():
    return gradient(_transposing, 0).shape == (2, 3)


class Gain(nn.Cell):
    def __init__(self):
        super().__init__()
        self.gain = Parameter(Tensor([2.0]), name="gain")

    def construct(self, x):
        return x * self.gain


def bprop_reads_parameter():
    class Reads(Gain):
        def bprop(self, x, out, dout):
            return (dout * self.gain,)

    return same(ms.grad(Holder(Reads()))(ones(1)), [2])


def _learns(bprop):
    net = type("Probe", (Gain,), {"bprop": bprop})()
    net.internal_params = [net.gain]
    return same(ms.grad(net, None, net.trainable_params())(Tensor([5.0]))[0], [5])


def weight_gradients_malformed():
    def bprop(self, x, out, dout):
        return (dout * 2,), (dout * x,)

    return _learns(bprop)


def weight_gradients_returned():
    def bprop(self, x, out, dout):
        return dout * 2, dout * x

    return _learns(bprop)


def no_bprop_off_the_gradient_path():
    op = doubling(func_type="pyfunc")

    def construct(self, x, y):
        return x * op(y)

    return same(ms.grad(cell(construct), 0)(ones(2), ones(2)), [2, 2])


# Custom operators


def unfinished_reg_info():
    reg = ops.CustomRegOp().input(0, "x").output(0, "y").dtype_format(F32, F32).target("CPU")
    return not ran(Holder(doubling(func_type="pyfunc", reg_info=reg))(ones(2)))


def default_func_type_is_hybrid():
    return same(Holder(doubling())(ones(2)), [2, 2])


def func_type_julia():
    return doubling(func_type="pyfunc").supported_func_type.index("julia") >= 0


def pyfunc_with_dynamic_shape():
    return same(dynamic(Holder(doubling(func_type="pyfunc")), None)(ones(2)), [2, 2])


def _kernel(out_shape, is_registered):
    reg = ops.CustomRegOp().input(0, "x").output(0, "y").dtype_format(F32, F32).target("CPU")
    info = reg.get_op_info() if is_registered else None
    op = ops.Custom("./twice.so:Twice", out_shape, ms.float32, "aot", reg_info=info)
    return same(dynamic(Holder(op), None)(ones(2)), [2, 2])


def aot_with_python_out_shape():
    return _kernel(lambda shape: shape, is_registered=True)


def aot_without_reg_info():
    return _kernel(None, is_registered=False)


def concat_of_separate_tensors():
    return ran(Holder(ops.Concat())(ones(2), ones(2)))


def stack_of_separate_tensors():
    return ran(Holder(ops.Stack())(ones(2), ones(2)))


def primitive_class_as_function():
    return isinstance(ops.ReduceSum(ones(1)), Tensor)


# Graph compilation


def other_tensor_to_parameter():
    class Assigns(Gain):
        def construct(self, x):
            self.gain = x
            return x

    return ran(Assigns()(ones(2, 3)))


def parameter_set_dtype():
    class Casts(Gain):
        def construct(self, x):
            self.gain.set_dtype(ms.float32)
            return x

    return ran(Casts()(ones(1)))


def tensor_identity():
    def construct(self, x):
        y = x
        return x + 1 if y is x else x

    return same(cell(construct)(ones(1)), [2])


def identity_of_values():
    def construct(self, x):
        return x + 1 if x.dtype is ms.float32 else x

    return same(cell(construct)(ones(1)), [2])


def random_number_as_operand():
    def construct(self, x):
        return x * random.random()

    net = cell(construct)
    return not same(net(ones(1)), net(ones(1)).asnumpy())


def child_without_construct():
    return Holder(type("Empty", (nn.Cell,), {})())(ones(1)) is not None


def attributes_with_one_parameter_name():
    class Twins(Gain):
        def __init__(self):
            super().__init__()
            self.other = Parameter(Tensor([3.0]), name="gain")

        def construct(self, x):
            return x * self.gain * self.other

    net = Twins()
    return ran(net(ones(1))) and len(net.parameters_dict()) == 2


def walk_of_cells():
    class Walks(Holder):
        def construct(self, x):
            for child in self.cells():
                x = child(x)
            return x

    return same(Walks(Gain())(ones(1)), [2])


def recursive_method():
    def halve(self, x, times):
        return x if times == 0 else self.halve(x / 2, times - 1)

    def construct(self, x):
        return self.halve(x, 2)

    return same(cell(construct, halve=halve)(ones(1)), [0.25])


def annotated_assignment():
    def construct(self, x):
        y: Tensor = x + 1
        return y

    return same(cell(construct)(ones(1)), [2])


def syntax_in_a_dead_branch():
    def construct(self, x):
        if self.is_debugging:
            del x
        return x

    return same(cell(construct, is_debugging=False)(ones(1)), [1])


def unbound_in_a_dead_branch():
    def construct(self, x):
        if self.is_scaling:
            y = x * 2
        return y

    return same(cell(construct, is_scaling=True)(ones(1)), [2])


def global_array():
    def construct(self, x):
        return x * Tensor(TABLE)

    return same(cell(construct)(ones(2)), [1, 2])


def none_joined_with_a_tensor():
    def construct(self, x):
        y = None
        if x.sum() > 0:
            y = x
        return y

    return same(cell(construct)(ones(1)), [1])


def number_joined_with_a_tensor():
    def construct(self, x):
        y = 0
        if x.sum() > 0:
            y = x.sum()
        return x + y

    return same(cell(construct)(ones(1)), [2])


def number_joined_with_a_vector():
    def construct(self, x):
        y = 0
        if x.sum() > 0:
            y = x * 2
        return x + y

    return same(cell(construct)(ones(2)), [3, 3])


# Dynamic shapes


def declared_inputs_differ():
    return ran(dynamic(Holder(nn.ReLU()), None, 3)(ones(2, 4)))


def input_signature_differs():
    @ms.jit(input_signature=ones(2, 3))
    def shift(x):
        return x + 1

    return same(shift(ones(2, 4)), np.full((2, 4), 2))


def placeholder_of_unknown_rank():
    return Tensor(shape=None, dtype=ms.float32) is not None


def placeholder_without_none():
    return Tensor(shape=(-1, 3), dtype=ms.float32) is not None


def dynamic_size_in_constructor():
    def construct(self, x):
        return ops.Zeros()((x.shape[0], 3), ms.float32) + ops.BroadcastTo((x.shape[0], 3))(x)

    return ran(dynamic(cell(construct), None, 3)(ones(2, 3)))


def dynamic_size_in_numpy():
    def construct(self, x):
        return x + Tensor(np.arange(x.shape[0]).reshape(-1, 1), ms.float32)

    return ran(dynamic(cell(construct), None, 3)(ones(2, 3)))


def unstack_of_dynamic_axis():
    def construct(self, x):
        return ops.unstack(x)[0]

    return ran(dynamic(cell(construct), None, 3)(ones(2, 3)))


def bare_squeeze_of_dynamic_axis():
    def construct(self, x):
        return x.squeeze()

    return dynamic(cell(construct), None, 3, 1)(ones(1, 3, 1)).shape == (1, 3)


def mutable_of_mixed_shapes():
    @ms.jit
    def first(items):
        return items[0]

    return same(first(ms.mutable([ones(2), ones(3)], dynamic_len=True)), [1, 1])


def jit_dynamic_option():
    return ms.jit(dynamic=1) is not None


# Tensors


def pair_used_as_tensor():
    def construct(self, x):
        return x.max(1).sum()

    return same(cell(construct)(ones(2, 3)), 2)


def tensor_used_as_pair():
    def construct(self, x):
        return x.max(1)[0]

    return same(cell(construct)(ones(2, 3)), [1, 1])


def two_axes_of_more():
    def construct(self, x):
        return x.transpose(1, 2)

    return cell(construct)(ones(2, 3, 4)).shape == (2, 4, 3)


def two_axes_of_a_matrix():
    def construct(self, x):
        return x.transpose(0, 1)

    return cell(construct)(ones(2, 3)).shape == (3, 2)


def squeeze_of_a_wide_axis():
    def construct(self, x):
        return x.squeeze(1)

    return same(cell(construct)(ones(2, 3)), np.ones((2, 3)))


def matmul_of_two_ranks_and_dtypes():
    def construct(self, x, y):
        return ops.matmul(x, y)

    return ran(cell(construct)(ones(2, 2, 3), ones(3, 4, dtype=np.float64)))


def position_out_of_range():
    def construct(self, x, positions):
        return ops.gather(x, positions, 0)

    return not ran(cell(construct)(ones(3), Tensor([0, 5], ms.int32)))


def element_assigned_out_of_range():
    def construct(self, x):
        x[0, 5] = 2
        return x

    return not ran(cell(construct)(ones(2, 3)))


def _with_sens(sens):
    return ran(ops.GradOperation(sens_param=True)(Holder(ops.Mul()))(ones(2, 3), ones(2, 3), sens))


def sens_that_broadcasts():
    return _with_sens(ones(1, 3))


def sens_of_another_dtype():
    return _with_sens(ones(2, 3, dtype=np.float64))


def axis_named_twice():
    def construct(self, x):
        return ops.ReduceSum()(x, (1, 1))

    return ran(cell(construct)(ones(2, 3)))


def float_size_of_a_filled_tensor():
    def construct(self):
        return ops.zeros((2.0, 3), ms.float32)

    return ran(cell(construct)())


# Training, data and checkpoints


def rate_beyond_the_list():
    weight = Parameter(ones(1), name="weight")
    optimizer = nn.SGD([weight], [0.1, 0.1])
    return not all(ran((optimizer((ones(1),)), weight.asnumpy())) for _ in range(4))


def data_set_of_another_model():
    rows = np.ones((2, 1), np.float32)
    data = ms.dataset.NumpySlicesDataset({"x": rows, "y": rows}).batch(2)
    nets = (Gain(), Gain())
    for model in [ms.Model(net, nn.MSELoss(), nn.SGD(net.trainable_params())) for net in nets]:
        model.train(1, data, dataset_sink_mode=False)
    return True


def rank_before_init():
    return ms.communication.get_rank() != 0


def generator_object_as_source():
    data = ms.dataset.GeneratorDataset(((np.ones(1),) for _ in range(2)), ["x"])
    return [len(list(data.create_tuple_iterator(num_epochs=1))) for _ in range(2)] == [2, 2]


def _saves(content, names):
    ms.save_checkpoint(content, "saved.ckpt")
    return sorted(ms.load_checkpoint("saved.ckpt")) == names


def saving_a_dict():
    return _saves({"gain": Gain().gain}, ["gain"])


def saving_a_list_of_parameters():
    return _saves([Gain().gain], ["gain"])


# Results. Each is right where it is as on 2.7.


def int32_sum_widens():
    x = ones(2, dtype=np.int32)
    return x.sum().dtype == ops.sum(x).dtype == ms.int64


def positions_are_int64():
    return ops.max(ones(2, 3), 1)[1].dtype == ms.int64


def arange_of_int32_widens():
    return ops.arange(*(Tensor(n, ms.int32) for n in (0, 3, 1))).dtype == ms.int64


def integer_division_gives_floats():
    x = ones(2, dtype=np.int32)
    return ops.div(x, x).dtype == x.div(x).dtype == ms.float32


def repeat_tiles():
    """The form that tiles has no CPU kernel, so it raises."""
    return ones(2, 3).repeat(2, 1).shape == (4, 3)


def compose_of_pil_gives_a_tuple():
    from mindspore.dataset import transforms, vision

    composed = transforms.Compose([vision.ToPIL(), vision.ToTensor()])
    return isinstance(composed(np.ones((4, 4, 3), np.uint8)), tuple)

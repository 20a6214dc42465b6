"""Messages about gradients, custom operators, attributes and dynamic shapes."""

from msls.knowledge.logs.explanation import Explanation, Topic
from msls.text.language import Text

_CUSTOM = r"Custom|custom_op|aclnn"
_REGISTRATION = r"op_info_register|RegOp"
_GRADIENT = r"(?i)grad|bprop"

EXPLANATIONS = (
    Explanation(
        r"Size of bprop func inputs|number of parameters of bprop is"
        r"|'bprop' of Primitive or Cell requires"
        r"|(?:bprop|backward|_grad)\(\) (?:takes \d+ positional|missing \d+ required)",
        "MS101",
        Text(
            "The backward function's parameters don't match the operator's inputs.",
            "反向函数的参数与算子的输入不匹配。",
        ),
        Text(
            "List the inputs that the call passes, then `out`, then one `dout`.",
            "依次列出调用传入的各个输入、`out` 和一个 `dout`。",
        ),
    ),
    Explanation(
        r"For bprop function, output should be a tuple|The python function output is none"
        r"|The 'grads_obj' is none|argument in TupleAdd operator should be tuple",
        "MS103",
        Text("The backward function does not return a tuple.", "反向函数没有返回元组。"),
        Text("Return a tuple, such as `(dx,)`.", "返回元组，如 `(dx,)`。"),
    ),
    Explanation(
        r"[Gg]rad size should lager than forward inputs|output size of the 'bprop' must match"
        r"|TupleGetItem evaluator index should be in range"
        r"|tuple_getitem index should be less than|Fn gradient size should larger"
        r"|Unreasonable data type: <class 'NoneType'>",
        "MS104",
        Text(
            "A backward function probably returns too few gradients, or None for one.",
            "反向函数很可能返回的梯度太少，或其中有 None。",
        ),
        Text(
            "Return one gradient for each input; `ops.zeros_like(x)` for one that needs none.",
            "每个输入返回一个梯度；不需要梯度的输入可返回 `ops.zeros_like(x)`。",
        ),
        needs=_GRADIENT,
    ),
    Explanation(
        r"grad tensor should be broadcast to",
        "MS105",
        Text("A gradient does not have the shape of its input.", "梯度的形状与对应的输入不一致。"),
        Text(
            "Return the gradients in the order of the inputs, each with its input's shape.",
            "按输入的顺序返回梯度，每个梯度的形状与对应的输入一致。",
        ),
    ),
    Explanation(
        r"'bprop' function .{0,80}does not support using Parameter",
        "MS106",
        Text("`bprop` reads a Parameter.", "`bprop` 读取了 Parameter。"),
        Text(
            "Keep the Parameter in the calling Cell, and pass it in as an input.",
            "把 Parameter 放在调用方的 Cell 中，作为输入传入。",
        ),
    ),
    Explanation(
        r"dictionary update sequence element #0 has length",
        "MS106",
        Text(
            "`bprop` probably returned its weight gradients as a second tuple.",
            "`bprop` 很可能把权重梯度作为第二个元组返回了。",
        ),
        Text(
            "Return `(dx,), {self.w: dw}` or `dx, dw`.",
            "应返回 `(dx,), {self.w: dw}` 或 `dx, dw`。",
        ),
        needs=_GRADIENT,
    ),
    Explanation(
        r"Illegal primitive:? (?:Primitive )?Custom's bprop not defined",
        "MS107",
        Text(
            "A gradient has to flow through an `ops.Custom` that has no backward function.",
            "梯度需要经过一个没有反向函数的 `ops.Custom`。",
        ),
        Text("Pass `bprop=` to `ops.Custom`.", "给 `ops.Custom` 传入 `bprop=`。"),
    ),
    Explanation(
        r"Illegal primitive:? (?:Primitive )?(?!Custom')\w+'s bprop not defined",
        "MS108",
        Text(
            "A gradient has to flow through a Primitive that has none.",
            "梯度需要经过一个没有定义梯度的 Primitive。",
        ),
        Text(
            "Define `get_bprop` on your Primitive; a `bprop` method is not used. For a built-in "
            "one, use `stop_gradient` or another operator.",
            "在自己的 Primitive 上定义 `get_bprop`（`bprop` 方法不会被使用）。若是内置算子，"
            "请使用 `stop_gradient` 或换一个算子。",
        ),
    ),
    Explanation(
        r"'grad_position' must be int|Position index \d+ is exceed input size"
        r"|`grad_position` and `weight` can not be None"
        r"|grad_position (?:must be >= 0|should not be empty)",
        "MS109",
        Text(
            "`grad_position` is not an int or a tuple of ints in range.",
            "`grad_position` 不是范围内的整数或整数元组。",
        ),
        Text(
            "Count the inputs from 0. For weights alone, pass None and then the weights.",
            "输入从 0 开始计数。只对权重求导时，先传 None，再传权重。",
        ),
    ),
    Explanation(
        r"When has_aux is True, origin fn requires more than one outputs",
        "MS110",
        Text(
            "`has_aux=True` is set for a function that has one output.",
            "对只有一个输出的函数设置了 `has_aux=True`。",
        ),
        Text(
            "Remove `has_aux`, or return the extra outputs in a tuple.",
            "去掉 `has_aux`，或用元组返回额外的输出。",
        ),
    ),
    Explanation(
        r"(?:not enough|too many) values to unpack",
        "MS111",
        Text(
            "A result is unpacked into the wrong number of names. `value_and_grad` always gives "
            "a pair.",
            "解包时名字的个数不对。`value_and_grad` 总是返回二元组。",
        ),
        Text(
            "For a gradient function with `has_aux`, write `(loss, aux), grads = ...`.",
            "对带 `has_aux` 的梯度函数，应写成 `(loss, aux), grads = ...`。",
        ),
        needs=r"(?m)=.*grad\w*\(.*\s*\Z",
    ),
    Explanation(
        r"\S value must be int\b",
        "MS201",
        Text(
            "A `CustomRegOp` input or output has a name where its index belongs.",
            "`CustomRegOp` 的输入或输出把名字写在了下标的位置。",
        ),
        Text('Write `.input(0, "x")`.', '应写成 `.input(0, "x")`。'),
        needs=_REGISTRATION,
    ),
    Explanation(
        r"must be equal to the sum of input tensors and output tensors"
        r"|dtype and format value must be tuple",
        "MS202",
        Text(
            "`dtype_format` does not have one `DataType` for each input and output declared "
            "before it.",
            "`dtype_format` 没有为在它之前声明的每个输入和输出各给出一个 `DataType`。",
        ),
        Text(
            "Call it after all declarations. Attributes do not count.",
            "应在所有声明之后调用；属性不计在内。",
        ),
    ),
    Explanation(
        r"\S value must be str\b|target set in registration information must be one of"
        r"|the registration information is registered failed",
        "MS203",
        Text(
            "A `CustomRegOp` declaration is incomplete, or has something other than a string in "
            "it.",
            "`CustomRegOp` 的声明不完整，或其中有不是字符串的参数。",
        ),
        Text(
            "Give each input and output an index and a name, each attribute three strings, a "
            "`dtype_format`, and the target in its exact spelling.",
            "每个输入和输出都要有下标和名字，每个属性要有三个字符串，还要有 `dtype_format`，"
            "目标设备的拼写必须准确。",
        ),
        needs=_REGISTRATION,
    ),
    Explanation(
        r"'CustomRegOp' object has no attribute 'get'",
        "MS204",
        Text(
            "`reg_info` is the `CustomRegOp` builder itself.",
            "`reg_info` 收到的是 `CustomRegOp` 构造器本身。",
        ),
        Text("Pass what `.get_op_info()` returns.", "应传入 `.get_op_info()` 的返回值。"),
    ),
    Explanation(
        r"Error GetValue for value|Cast failed, original value",
        "MS205",
        Text(
            "An operator attribute is given another type than the kernel reads, such as a scalar "
            "or a Tensor for a list.",
            "传给算子属性的类型与内核读取的不一致，例如给列表属性传了标量或 Tensor。",
        ),
        Text(
            "Pass a Python list for listInt and a Python int for int. `Tensor([1])` does not help.",
            "listInt 应传 Python 列表，int 应传 Python 整数。改成 `Tensor([1])` 没有用。",
        ),
        needs=_CUSTOM,
    ),
    Explanation(
        r"Reg info type \S+ is not same with function prototype",
        "MS205",
        Text(
            "The registration and the aclnn operator disagree on a parameter's type. `int64_t` "
            'against `aclIntArray*` means that "int" was registered for a list; a '
            "`std::bad_alloc` that follows comes from this, not from a lack of memory.",
            "注册信息与 aclnn 算子对某个参数的类型不一致。`int64_t` 对 `aclIntArray*` "
            '表示把列表注册成了 "int"；随后出现的 `std::bad_alloc` 由此引起，并非内存不足。',
        ),
        Text(
            'Register the attribute as "listInt" and pass a Python list, not a Tensor.',
            '把该属性注册为 "listInt"，并传入 Python 列表而不是 Tensor。',
        ),
    ),
    Explanation(
        r"std::bad_alloc",
        "MS205",
        Text(
            "Native code asked for more memory than there is. With a custom aclnn operator, a "
            "scalar given for a list attribute does this.",
            "原生代码申请的内存超出了可用量。使用自定义 aclnn 算子时，"
            "给列表属性传标量会导致此错误。",
        ),
        Text(
            "Check the types of the operator's attributes, and else the sizes of your tensors.",
            "检查算子各属性的类型；否则检查张量的大小。",
        ),
        generic=True,
        needs=_CUSTOM,
    ),
    Explanation(
        r"there is no attribute called|Custom\.__call__\(\) got an unexpected keyword",
        "MS206",
        Text(
            "The kernel reads an attribute that it was not given.",
            "内核读取了一个没有传给它的属性。",
        ),
        Text(
            "Pass `reg_info`, and the attribute by position after the inputs or as `value=` in "
            "the registration.",
            "传入 `reg_info`；属性应按位置跟在输入之后传入，或在注册时用 `value=` 给出。",
        ),
    ),
    Explanation(
        r"must be a function decorated by kernel|'func_type' must be one of",
        "MS207",
        Text("`func_type` does not suit the function.", "`func_type` 与函数不匹配。"),
        Text(
            'Use "pyfunc" for a plain function, "hybrid" with `@ops.kernel`, and "aot" for a '
            "library.",
            '普通函数用 "pyfunc"，`@ops.kernel` 用 "hybrid"，动态库用 "aot"。',
        ),
    ),
    Explanation(
        r"'out_(?:shape|dtype)' must be one of"
        r"|<lambda>\(\) (?:takes \d+ positional|missing \d+ required)"
        r"|'list' object has no attribute 'shape'",
        "MS208",
        Text(
            "A custom operator's infer function does not fit the arguments that it is given.",
            "自定义算子的推导函数与传给它的参数不匹配。",
        ),
        Text(
            "Take one argument for each argument of the call. Each is a shape already; return a "
            "tuple of sizes.",
            "调用的每个参数对应一个参数，它本身就是形状；应返回由尺寸组成的元组。",
        ),
        needs=_CUSTOM,
    ),
    Explanation(
        r"When expanding an int number to tuple|must be a tuple or a tensor with all Int"
        r"|number of inputs should be less than or equal to|infer_value\(\) takes \d+ positional",
        "MS209",
        Text(
            "An argument of a built-in operator has the wrong form: a scalar, a list, a tuple or "
            "separate tensors where another is needed.",
            "内置算子的参数形式不对：在需要另一种形式的地方传了标量、列表、元组或分开的多个张量。",
        ),
        Text(
            "Pass the form that the message names. Tensors to join go in one tuple.",
            "按错误信息所说的形式传入；要拼接的张量应放在一个元组中。",
        ),
        topic=Topic.TYPE,
    ),
    Explanation(
        r"Unable to cast Python instance of type <class '(?:tuple|list)'>",
        "MS401",
        Text(
            "An operator's output shape has something in it that is no int, usually None.",
            "算子的输出形状中有不是整数的元素，通常是 None。",
        ),
        Text(
            "Return the size that came in, as in `lambda s: (s[0], 1)`.",
            "应返回传入的尺寸，如 `lambda s: (s[0], 1)`。",
        ),
        needs=_CUSTOM,
    ),
    Explanation(
        r"shape inferred by custom op.{0,200}in backward pass does not match",
        "MS401",
        Text(
            "A dynamic axis became fixed in a custom operator's infer function or backward "
            "function.",
            "动态轴在自定义算子的推导函数或反向函数中变成了固定值。",
        ),
        Text(
            "Take every size from the inputs; write no literal batch size and no None.",
            "所有尺寸都应取自输入；不要写死 batch 大小，也不要写 None。",
        ),
    ),
    Explanation(
        r"does not support dynamic shape yet|The pointer\[value\] is null"
        r"|unexpected keyword argument 'dyn_shapes'",
        "MS403",
        Text(
            "An `ops.Custom` probably meets a dynamic shape that it does not support. It has no "
            "`dyn_shapes` switch.",
            "很可能是 `ops.Custom` 遇到了它不支持的动态形状。它没有 `dyn_shapes` 开关。",
        ),
        Text(
            "Use an aot operator with `out_shape=None`, a C++ infer function and `reg_info`, or "
            "drop `set_inputs`.",
            "使用 aot 算子，并设置 `out_shape=None`、提供 C++ 推导函数和 `reg_info`；或去掉 "
            "`set_inputs`。",
        ),
        needs=_CUSTOM,
    ),
    Explanation(
        r"[Ff]or '?set_inputs|'set_inputs' or tuple\(list\)|When using decorator enable_dynamic"
        r"|th shape value of `\d+`th actual input",
        "MS405",
        Text(
            "A call does not match the inputs that were declared for it.",
            "调用与事先声明的输入不符。",
        ),
        Text(
            "Match the number of inputs, and each one's rank, dtype and static axes.",
            "输入的个数以及每个输入的秩、dtype 和静态轴都应一致。",
        ),
    ),
    Explanation(
        r"If setting dynamic shape, dtype must not be None|that contain unsupported element"
        r"|negative dimensions are not allowed|Malloc for kernel output failed"
        r"|For 'Tensor', the type of 'input_data' should be one of",
        "MS406",
        Text(
            "A placeholder for a dynamic shape is probably made wrongly, or is used as data.",
            "很可能是动态形状的占位张量创建有误，或被当成了数据使用。",
        ),
        Text(
            "Write `Tensor(shape=[None, 3], dtype=...)`, only to declare inputs, and call the "
            "network with real tensors.",
            "应写成 `Tensor(shape=[None, 3], dtype=...)`，只用于声明输入；"
            "调用网络时使用真实的张量。",
        ),
        needs=r"\bNone\b",
    ),
    Explanation(
        r"The shape of sense must not be dynamic",
        "MS407",
        Text("`sens` has a dynamic shape.", "`sens` 是动态形状。"),
        Text(
            "Multiply by it inside the differentiated function, and drop `sens_param`.",
            "在被求导的函数内部乘上它，并去掉 `sens_param`。",
        ),
    ),
    Explanation(
        r"For primitive\[Unstack\], the output_num",
        "MS408",
        Text("A tensor is unstacked along a dynamic axis.", "沿动态轴对张量做了 unstack。"),
        Text("Index the tensor instead.", "改用下标。"),
        needs=r"\bfor\b",
    ),
    Explanation(
        r"For 'jit', the 'dynamic' must be|jit\(\) got an unexpected keyword argument 'dynamic'",
        "MS410",
        Text(
            "The `dynamic` option of `jit` is not 0 or 1, or this release lacks it.",
            "`jit` 的 `dynamic` 选项不是 0 或 1，或当前版本没有该选项。",
        ),
        Text(
            "Write `dynamic=1`; on MindSpore 2.0 use `input_signature`.",
            "写成 `dynamic=1`；在 MindSpore 2.0 上请使用 `input_signature`。",
        ),
    ),
    Explanation(
        r"For 'mutable', the 'input_data' should be|inputs types of the outermost network"
        r"|element shape of dynamic length array must be the same",
        "MS411",
        Text(
            "A compiled function, or `mutable`, is given a kind of value that it cannot take.",
            "传给被编译函数或 `mutable` 的值的类型不受支持。",
        ),
        Text(
            "Pass numbers, tensors and containers of them.",
            "应传入数字、张量以及由它们组成的容器。",
        ),
    ),
)

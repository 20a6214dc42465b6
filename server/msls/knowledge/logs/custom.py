"""Messages about custom operators, and the attributes of operators."""

from msls.knowledge.logs.explanation import Explanation, Topic
from msls.text.language import Text

CUSTOM = r"Custom|custom_op|aclnn"
_REGISTRATION = r"op_info_register|RegOp"

EXPLANATIONS = (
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
        needs=CUSTOM,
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
            "先检查算子各属性的类型，若无问题，再检查张量的大小。",
        ),
        generic=True,
        needs=CUSTOM,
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
        needs=CUSTOM,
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
)

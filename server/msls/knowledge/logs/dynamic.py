"""Messages about dynamic shapes."""

from msls.knowledge.logs.custom import CUSTOM
from msls.knowledge.logs.explanation import Explanation
from msls.text.language import Text

EXPLANATIONS = (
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
        needs=CUSTOM,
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
        needs=CUSTOM,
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

"""Messages about backward functions, and about taking gradients."""

from msls.knowledge.logs.explanation import Explanation
from msls.text.language import Text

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
)

"""Messages from compiling a graph, and about the structure of a Cell."""

from msls.knowledge.logs.explanation import Explanation, Topic
from msls.text.language import Text

_REWRITE = Text(
    "Rewrite that statement, or move it to `__init__` or to a `constexpr` function.",
    "改写该语句，或把它移到 `__init__` 或 `constexpr` 函数中。",
)

EXPLANATIONS = (
    Explanation(
        r"should be initialized as a 'Parameter'|member attribute must be of the Parameter type"
        r"|should be initialized as a 'Parameter' in"
        r"|is not set to LAX.{0,60}should be initialized",
        "MS301",
        Text(
            "Compiled code assigns an attribute that is not a Parameter.",
            "被编译的代码给不是 Parameter 的属性赋值。",
        ),
        Text(
            "Make it a `Parameter` in `__init__`, or use a local variable. Call `set_train` "
            "outside `construct`.",
            "在 `__init__` 中把它改为 `Parameter`，或改用局部变量。`set_train` 应在 `construct` "
            "之外调用。",
        ),
    ),
    Explanation(
        r"must be Parameter or ParameterTuple|already exists in network, can not assign",
        "MS302",
        Text(
            "A Parameter is assigned a value that it cannot hold.",
            "给 Parameter 赋了它无法容纳的值。",
        ),
        Text(
            "Assign a Tensor of the same shape and dtype, or call `set_data`.",
            "应赋形状和 dtype 都相同的 Tensor，或调用 `set_data`。",
        ),
    ),
    Explanation(
        r"Unsupported (?:statement|expression) '(?!Yield)(?P<syntax>\w+)'",
        "MS303",
        Text(
            "Compiled code uses Python syntax that graph mode does not support: `{syntax}`.",
            "被编译的代码使用了图模式不支持的 Python 语法：`{syntax}`。",
        ),
        _REWRITE,
    ),
    Explanation(
        r"\.\.\.else\.\.\.' statement is not supported|Only support comparison with 1 operator"
        r"|'generators' supports 1 'comprehension'|Dead code exist"
        r"|Only supported augassign to attribute",
        "MS303",
        Text(
            "Compiled code uses Python syntax that graph mode does not support.",
            "被编译的代码使用了图模式不支持的 Python 语法。",
        ),
        _REWRITE,
    ),
    Explanation(
        r"Unsupported expression 'Yield",
        "MS304",
        Text(
            "Compiled code calls a generator: your own, or one such as `parameters_and_names`.",
            "被编译的代码调用了生成器：可能是你自己写的，也可能是 `parameters_and_names` 之类。",
        ),
        Text(
            "Return a tuple instead of yielding, or collect the items in `__init__`.",
            "改为返回元组，或在 `__init__` 中先收集好各项。",
        ),
    ),
    Explanation(
        r"Failed to compile in GRAPH_MODE because the method or function",
        "MS305",
        Text(
            "Compiled code calls a method, such as `trainable_params`, that only runs as Python.",
            "被编译的代码调用了 `trainable_params` 这类只能作为 Python 运行的方法。",
        ),
        Text(
            "Call it in `__init__` and keep the result, for Parameters as a `ParameterTuple`.",
            "在 `__init__` 中调用并保存结果；Parameter 应保存为 `ParameterTuple`。",
        ),
    ),
    Explanation(
        r"For syntax like 'a is (?:not )?b'",
        "MS306",
        Text(
            "Compiled code uses `is` on something other than None, True or False.",
            "被编译的代码对 None、True、False 以外的对象使用了 `is`。",
        ),
        Text(
            "Use `==` for strings and dtypes, and test the identity of Cells in `__init__`.",
            "字符串和 dtype 应使用 `==`；Cell 是否为同一对象应在 `__init__` 中判断。",
        ),
    ),
    Explanation(
        r"is not defined in (?:false|true) branch|cannot be used outside of the loop body"
        r"|is not defined, or not supported in graph mode",
        "MS307",
        Text(
            "A variable is bound in only one branch, or only inside a loop, and is used after "
            "it. The name may also be misspelt.",
            "变量只在某个分支或只在循环内赋值，却在其后被使用；也可能是名字拼错了。",
        ),
        Text("Give it a value before the branch or the loop.", "在分支或循环之前给它赋值。"),
    ),
    Explanation(
        r"Cannot join the return values of different branches|Shape Join Failed",
        "MS308",
        Text(
            "The branches of a condition on a tensor, or the rounds of a loop, give values of "
            "different dtype or structure.",
            "以张量为条件的各个分支（或循环的各轮）给出的值，dtype 或结构不一致。",
        ),
        Text(
            "Give the same dtype and structure on every path: cast, use `zeros_like` for 0, and "
            "return on all paths.",
            "让每条路径的 dtype 和结构一致：做类型转换、用 `zeros_like` 代替 0，"
            "并确保每条路径都有返回值。",
        ),
    ),
    Explanation(
        r"the shape of outputs\[\d+\]:.{0,80} is too big"
        r"|Shape should not have values less than -2",
        "MS309",
        Text(
            "A tensor probably grows in a loop whose condition depends on a tensor, so its shape "
            "never settles.",
            "很可能有张量在以张量为条件的循环中不断变大，形状无法确定下来。",
        ),
        Text(
            "Write into a buffer of fixed size, or loop a constant number of times.",
            "写入固定大小的缓冲区，或让循环次数为常量。",
        ),
        needs=r"\b(?:while|for)\b|concat|Concat",
    ),
    Explanation(
        r"For 'Stack', the 'len of input_x' must be int and must >= 1, but got '0'"
        r"|input x can not be dynamic length list",
        "MS310",
        Text(
            "A list stayed empty, as graph mode cannot grow one in a loop over a tensor's value "
            "or a dynamic size.",
            "列表始终为空：图模式不能在依赖张量值或动态尺寸的循环中增长列表。",
        ),
        Text(
            "Use tensor operations, or loop a constant number of times.",
            "改用张量运算，或让循环次数为常量。",
        ),
        needs="In file",
    ),
    Explanation(
        r"There isn't any branch that can be evaluated",
        "MS314",
        Text(
            "A recursion or a loop has no path on which it ends.",
            "递归或循环没有任何可以结束的路径。",
        ),
        Text("Add a base case.", "补上终止条件。"),
    ),
    Explanation(
        r"Exceed function call depth limit",
        "MS314",
        Text(
            "Compiling nested more calls than `max_call_depth` allows: a recursion or loop never "
            "ends, or the network is very deep.",
            "编译时的调用嵌套超过了 `max_call_depth`：可能是递归或循环不会结束，"
            "也可能是网络非常深。",
        ),
        Text(
            "Check that each recursion and loop ends. If they do, raise `max_call_depth` with "
            "`set_context`, or use `set_recursion_limit` where the release has it.",
            "先确认每个递归和循环都会结束；若确实会结束，用 `set_context` 调大 "
            "`max_call_depth`（较新的版本用 `set_recursion_limit`）。",
        ),
    ),
    Explanation(
        r"argument type 'External' is not supported|Do not support to convert"
        r"|Can not call class '(?!mindspore\.common\.parameter)"
        r"|Can not get attribute '\w+' from class",
        "MS315",
        Text(
            "Compiled code uses an object whose class is neither a Cell nor marked with "
            "`jit_class`.",
            "被编译的代码使用了一个对象，它的类既不是 Cell，也没有用 `jit_class` 标记。",
        ),
        Text(
            "Decorate the class with `@mindspore.jit_class`, or copy the values that you need in "
            "`__init__`.",
            "用 `@mindspore.jit_class` 装饰该类，或在 `__init__` 中取出需要的值。",
        ),
    ),
    Explanation(
        r"The truth value of an array with more than one element is ambiguous",
        "MS315",
        Text(
            "A NumPy array is used as a condition. MindSpore 2.0 also says this when compiled "
            "code reads a module-level array.",
            "NumPy 数组被用作了条件。在 MindSpore 2.0 上，"
            "被编译的代码读取模块级数组时也会报此错误。",
        ),
        Text(
            "Make a Tensor of it outside the compiled code, or test it with `any()` or `all()`.",
            "在被编译的代码之外把它转换为 Tensor，或用 `any()`、`all()` 判断。",
        ),
        generic=True,
    ),
    Explanation(
        r"Should not use Python object in runtime|Illegal type in the graph",
        "MS316",
        Text(
            "The graph returns or keeps a Python object, such as a NumPy array, which `export` "
            "and the STRICT level cannot hold.",
            "图返回或保留了 NumPy 数组之类的 Python 对象，`export` 和 STRICT 级别不支持这样做。",
        ),
        Text(
            "Convert it with `Tensor(...)` before returning it.",
            "返回之前先用 `Tensor(...)` 转换。",
        ),
    ),
    Explanation(
        r"cannot get attributes asnumpy|When using JIT Fallback to handle script",
        "MS316",
        Text(
            "Compiled code hands a tensor to NumPy or other Python code, which `export` and the "
            "STRICT level refuse.",
            "被编译的代码把张量交给了 NumPy 或其他 Python 代码，`export` 和 STRICT "
            "级别不允许这样做。",
        ),
        Text("Use tensor operations instead.", "改用张量运算。"),
    ),
    Explanation(
        r"The input number of parameters is not Compatible",
        "MS317",
        Text(
            "The loaded MindIR has fewer inputs than the call passes: `export` froze the inputs "
            "that were not tensors.",
            "加载的 MindIR 的输入比调用传入的少：`export` 把不是张量的输入固化成了常量。",
        ),
        Text(
            "Export with a Tensor for each input, or wrap a tuple in `mutable`; or leave those "
            "inputs out of the call.",
            "导出时每个输入都使用 Tensor，元组用 `mutable` 包装；或在调用时不再传入这些输入。",
        ),
    ),
    Explanation(
        r"^(?!.*Cannot join the return values).*Type Join Failed: Abstract type"
        r"|given sens gradient's size should be same|The shape should be .{0,80}:sens",
        "MS318",
        Text(
            "The `sens` of a gradient probably does not mirror the outputs of the function.",
            "梯度的 `sens` 很可能与函数的输出结构不对应。",
        ),
        Text(
            "Pass one tensor for one output and a tuple for several, each with its output's shape.",
            "一个输出传一个张量，多个输出传元组，形状与对应的输出一致。",
        ),
        needs=r"(?i)sens|grad",
    ),
    Explanation(
        r"the function construct requires \d+ positional"
        r"|The parameters number of the function is",
        "MS351",
        Text(
            "A call does not fit the parameters of `construct`. With `sens_param=True`, the last "
            "argument is taken as `sens`; `set_inputs` must declare every input.",
            "调用与 `construct` 的参数不匹配。`sens_param=True` 时最后一个参数会被当作 `sens`；"
            "`set_inputs` 必须声明所有输入。",
        ),
        Text("Pass what `construct` takes.", "按 `construct` 的参数传入。"),
        topic=Topic.ARGUMENTS,
    ),
    Explanation(
        r"the method 'construct' is not defined",
        "MS352",
        Text("The Cell has no `construct` method.", "该 Cell 没有 `construct` 方法。"),
        Text(
            "Name the forward method `construct`, not `forward`.",
            "把正向方法命名为 `construct`，而不是 `forward`。",
        ),
    ),
    Explanation(
        r"before Cell\.__init__\(\) is called|please call Cell\.__init__\(\)"
        r"|Cell_\.__init__\(\) must be called"
        r"|object has no attribute '_(?:auto_prefix|primitives|cells|params|init_flag)'",
        "MS353",
        Text(
            "A Cell's `__init__` does not call `super().__init__()` first.",
            "Cell 的 `__init__` 没有先调用 `super().__init__()`。",
        ),
        Text(
            "Call `super().__init__()` before assigning any attribute.",
            "在给任何属性赋值之前调用 `super().__init__()`。",
        ),
        topic=Topic.NAME,
    ),
    Explanation(
        r"(?:call|creating) class 'mindspore\.common\.parameter\.Parameter'",
        "MS355",
        Text("Compiled code creates a Parameter.", "被编译的代码创建了 Parameter。"),
        Text("Create it in `__init__`.", "应在 `__init__` 中创建。"),
    ),
    Explanation(
        r"its name '[^']*' already exists",
        "MS356",
        Text(
            "Two Parameters have one name. This also happens to layers that are kept in a plain "
            "list or dict.",
            "有两个 Parameter 同名。把层放在普通列表或字典中时也会出现这种情况。",
        ),
        Text(
            "Give each Parameter its own name, and keep layers in a `CellList`.",
            "给每个 Parameter 取不同的名字，并把层放进 `CellList`。",
        ),
    ),
    Explanation(
        r"could not get source code",
        None,
        Text(
            "MindSpore compiles from source text, and this code has none: it was typed in a "
            "terminal or made with `exec`.",
            "MindSpore 依据源码文本编译，而这段代码没有源码：它是在终端中输入的，或由 `exec` "
            "生成。",
        ),
        Text(
            "Put the code in a file and run that, or use PyNative mode.",
            "把代码保存到文件中再运行，或使用 PyNative 模式。",
        ),
    ),
    Explanation(
        r"Corresponding forward node candidate",
        None,
        Text(
            "An operator of the backward pass failed. The line under this heading is the forward "
            "code that it belongs to.",
            "反向过程中的某个算子出错了。该标题下列出的行是它对应的正向代码。",
        ),
        Text(
            "Look at the shapes and dtypes on that forward line, and at any `bprop` that it uses.",
            "检查该正向代码行的形状和 dtype，以及它用到的 `bprop`。",
        ),
        generic=True,
    ),
    Explanation(
        r"Corresponding code candidate",
        None,
        Text(
            "The operator that failed was fused from several. The lines under this heading are "
            "those that went into it.",
            "出错的算子由多个算子融合而成。该标题下列出的是参与融合的代码行。",
        ),
        Text(
            "Check each of those lines. Running in PyNative shows which one it is.",
            "逐一检查这些行；用 PyNative 模式运行可以确定是哪一行。",
        ),
        generic=True,
    ),
    Explanation(
        r"Start compiling|End compiling",
        None,
        Text(
            "MindSpore is compiling a graph. This is no error.",
            "MindSpore 正在编译图，这不是错误。",
        ),
        Text(
            "Nothing needs repair. If it shows on every step, the inputs' shapes keep changing: "
            "declare them dynamic.",
            "无需修复。如果每一步都出现，说明输入的形状一直在变，可把它们声明为动态形状。",
        ),
        harmless=True,
    ),
)

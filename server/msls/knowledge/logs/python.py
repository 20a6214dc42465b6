"""Python's and NumPy's own errors, as MindSpore programs meet them."""

from msls.knowledge.logs.explanation import Explanation, Topic
from msls.text.language import Text

_CALLEE = r"(?:(?<!\S)(?P<operator>[\w.<>]+)\(\) )?"
_PASS_WHAT_IT_TAKES = Text("Compare the call with the signature.", "对照函数签名检查该调用。")
_TRACE_IT = Text(
    "Follow that value back to where it is made, and pass or take what was meant.",
    "追溯该值的来源，改为传入或取出本来想要的值。",
)
_LOOK_UP = Text(
    "Look the name up in the documentation of your release.", "查阅所用版本的文档确认该名字。"
)
_PLAIN = r"(?:numpy\.)?(?:ndarray|tuple|list|dict|str|int|float|bool|NoneType|function|method)"

EXPLANATIONS = (
    Explanation(
        _CALLEE + r"got an unexpected keyword argument '(?P<name>\w+)'"
        r"|For '(?P<operator_>\w+)', invalid keys are passed as kwargs.*\(\['(?P<name_>\w+)'"
        r"|Set context keyword (?P<name__>\w+) is not recognized",
        "MS703",
        Text("`{operator}` has no keyword `{name}`.", "`{operator}` 没有关键字参数 `{name}`。"),
        Text(
            "Use the name that its signature has in your release, or pass it by position.",
            "使用所用版本签名中的参数名，或按位置传入。",
        ),
        Topic.ARGUMENTS,
    ),
    Explanation(
        _CALLEE
        + r"missing (?:\d+|a) required (?:\S+ )?arguments?: (?P<names>'\w+'(?:,? (?:and )?'\w+')*)",
        "MS704",
        Text(
            "`{operator}` is called with too few arguments: it lacks {names}.",
            "调用 `{operator}` 时参数不足：缺少 {names}。",
        ),
        _PASS_WHAT_IT_TAKES,
        Topic.ARGUMENTS,
    ),
    Explanation(
        _CALLEE + r"takes (?:from \d+ to )?(?P<most>\d+) positional arguments? but (?P<passed>\d+)",
        "MS704",
        Text(
            "`{operator}` is called with {passed} positional arguments, counting any `self`, and "
            "takes at most {most}.",
            "`{operator}` 最多接受 {most} 个位置参数（含 `self`），但调用时传入了 {passed} 个。",
        ),
        _PASS_WHAT_IT_TAKES,
        Topic.ARGUMENTS,
    ),
    Explanation(
        _CALLEE + r"(?:got )?multiple values for argument '(?P<name>\w+)'",
        "MS704",
        Text(
            "`{operator}` gets the argument `{name}` twice: by position and by keyword.",
            "`{operator}` 的参数 `{name}` 被传了两次：一次按位置，一次按关键字。",
        ),
        _PASS_WHAT_IT_TAKES,
        Topic.ARGUMENTS,
    ),
    Explanation(
        r"TypeError: too many positional arguments",
        None,
        Text(
            "A constructor or function is given more positional arguments than it takes.",
            "传给构造函数或函数的位置参数过多。",
        ),
        Text(
            "If it is a Primitive class, create it first and then call it: `ops.Exp()(x)`.",
            "如果它是 Primitive 类，应先实例化再调用：`ops.Exp()(x)`。",
        ),
        Topic.ARGUMENTS,
    ),
    Explanation(
        r"input (?:args size|number|num)[^,]{0,20} equal to (?P<wanted>\d+) ?, but got "
        r"(?P<count>\d+)",
        "MS755",
        Text(
            "An operator that takes {wanted} arguments is called with {count}.",
            "接受 {wanted} 个参数的算子被传入了 {count} 个。",
        ),
        _PASS_WHAT_IT_TAKES,
        Topic.ARGUMENTS,
    ),
    Explanation(
        r"module '(?P<module>mindspore[\w.]*)' has no attribute '(?P<name>\w+)'"
        r"|cannot import name '(?P<name_>\w+)' from '(?P<module_>mindspore[\w.]*)'"
        r"|No module named '(?P<module__>mindspore[\w.]*)\.(?P<name__>\w+)'",
        "MS701",
        Text(
            "`{module}` has no `{name}` in the installed release.",
            "已安装版本的 `{module}` 中没有 `{name}`。",
        ),
        _LOOK_UP,
        Topic.NAME,
    ),
    Explanation(
        r"No module named '(?P<name>[\w.]+)'",
        None,
        Text("This Python cannot find the module `{name}`.", "当前的 Python 找不到模块 `{name}`。"),
        Text(
            "Install it in this environment, or run from the folder that holds it.",
            "在当前环境中安装它，或在它所在的目录下运行。",
        ),
        Topic.SURROUNDINGS,
    ),
    Explanation(
        rf"'(?P<type>{_PLAIN})' object has no attribute '(?P<attribute>\w+)'",
        None,
        Text(
            "A value that is {type} is used as something that has `.{attribute}`.",
            "某个值是{type}，却被当作带有 `.{attribute}` 的对象使用。",
        ),
        _TRACE_IT,
        Topic.TYPE | Topic.NAME,
    ),
    Explanation(
        r"'(?:[\w.]+\.)?(?P<owner>(?:Stub)?Tensor(?:Py)?|Parameter)' object has no attribute "
        r"'(?P<name>\w+)'",
        "MS702",
        Text("A {owner} has no attribute `{name}` here.", "此处的 {owner} 没有属性 `{name}`。"),
        _LOOK_UP,
        Topic.NAME | Topic.TYPE,
    ),
    Explanation(
        r"'(?P<owner>[\w.]+)' (?:object )?has no attribute '(?P<attribute>\w+)'",
        None,
        Text("`{owner}` has no attribute `{attribute}`.", "`{owner}` 没有属性 `{attribute}`。"),
        Text(
            "Check the spelling, that it is set before it is read, and that this is the object "
            "that you mean.",
            "检查拼写、是否先赋值后读取，以及该对象是否就是你想要的那个。",
        ),
        Topic.NAME | Topic.TYPE,
    ),
    Explanation(
        r"module(?:\.__init__)?\(\) takes at most 2 arguments",
        "MS709",
        Text("A class inherits from a module.", "类继承了一个模块。"),
        Text(
            "Name the class in it, as `nn.Cell` for `nn.cell`.",
            "应写其中的类，如把 `nn.cell` 改为 `nn.Cell`。",
        ),
        Topic.TYPE,
    ),
    Explanation(
        r"'int' object is not callable",
        "MS722",
        Text(
            "`size` is called. In MindSpore it is a Tensor's number of elements, not a method.",
            "调用了 `size`。在 MindSpore 中它是 Tensor 的元素个数，不是方法。",
        ),
        Text("Write `x.shape[0]` for `x.size(0)`.", "把 `x.size(0)` 改为 `x.shape[0]`。"),
        Topic.TYPE,
        needs=r"\.size\(",
    ),
    Explanation(
        r"'(?P<type>[\w.]+)' object is not callable",
        None,
        Text("The code calls {type}, which is no function.", "代码调用了{type}，但它不是函数。"),
        _TRACE_IT,
        Topic.TYPE,
    ),
    Explanation(
        r"'(?P<type>[\w.]+)' object is not (?:subscriptable|iterable)"
        r"|non-iterable (?P<type_>[\w.]+) object|object of type '(?P<type__>[\w.]+)' has no len",
        None,
        Text(
            "A value that is {type} is indexed, unpacked or measured like a sequence.",
            "某个值是{type}，却被当作序列来取下标、解包或求长度。",
        ),
        _TRACE_IT,
        Topic.TYPE,
    ),
    Explanation(
        r"'(?P<sign>[<>=]+)' not supported between instances of '(?P<type>[\w.]+)' and "
        r"'(?P<type2>[\w.]+)'|unsupported operand type\(s\) for (?P<sign_>[^:]+): "
        r"'(?P<type_>[\w.]+)' and '(?P<type2_>[\w.]+)'",
        None,
        Text(
            "`{sign}` is applied to {type} and {type2}: one of them has the wrong type.",
            "对{type}和{type2}使用了 `{sign}`：其中之一的类型不对。",
        ),
        _TRACE_IT,
        Topic.TYPE,
    ),
    Explanation(
        r"'(?P<type>[\w.]+)' object cannot be interpreted as an integer"
        r"|indices must be integers(?: or slices)?, not '?(?P<type_>[\w.]+)"
        r"|can't multiply sequence by non-int of type '(?P<type__>[\w.]+)'"
        r"|int\(\) argument must be .{0,70}not '(?P<type___>[\w.]+)'",
        None,
        Text("An int is needed where the value is {type}.", "需要整数的地方得到的是{type}。"),
        _TRACE_IT,
        Topic.TYPE,
    ),
    Explanation(
        r"descriptor '(?P<operator>\w+)' for 'Tensor\w*' objects doesn't apply to a "
        r"'(?P<type>[\w.]+)'",
        "MS751",
        Text(
            "`Tensor.{operator}` is given {type} in place of its Tensor.",
            "`Tensor.{operator}` 在应为 Tensor 的位置收到了{type}。",
        ),
        Text("Pass the Tensor first.", "把 Tensor 作为第一个参数传入。"),
        Topic.TYPE,
    ),
    Explanation(
        r"Error: Argument (?P<parameter>[\w\[\]]+) with value .* is not of type "
        r"\[(?P<wanted>[^\]]*)\], but got (?P<type><class '[\w.]+'>)",
        "MS751",
        Text(
            "The argument `{parameter}` is {type}, and must be of type {wanted}.",
            "参数 `{parameter}` 是{type}，但它的类型必须是 {wanted}。",
        ),
        Text(
            "Pass that type, and check the order of the arguments.",
            "传入该类型的值，并检查参数的顺序。",
        ),
        Topic.TYPE,
    ),
    Explanation(
        r"(?P<how>not enough|too many) values to unpack \(expected (?P<count>[^)]+)\)",
        None,
        Text(
            "A value is unpacked into the wrong number of names: {how} values (expected {count}).",
            "解包时名字的个数与值的个数不符：{how} values（应为 {count}）。",
        ),
        Text(
            "Write one name for each item, or mend what gives the value.",
            "每一项对应写一个名字，或修正产生该值的代码。",
        ),
        Topic.SHAPE | Topic.TYPE | Topic.ARGUMENTS,
    ),
    Explanation(
        r"cannot reshape array of size (?P<count>\d+) into shape (?P<shape>\([^)]*\))",
        None,
        Text(
            "A NumPy array of {count} elements cannot be reshaped to {shape}.",
            "含 {count} 个元素的 NumPy 数组无法 reshape 为 {shape}。",
        ),
        Text("Make the sizes multiply to {count}.", "让各尺寸的乘积等于 {count}。"),
        Topic.SHAPE,
    ),
    Explanation(
        r"could not be broadcast together with shapes (?P<shapes>(?:\([\d,]*\) ?)+)",
        None,
        Text(
            "NumPy arrays of shapes {shapes} do not broadcast.",
            "形状为 {shapes} 的 NumPy 数组无法广播。",
        ),
        Text("Bring their sizes into line.", "让它们的尺寸一致。"),
        Topic.SHAPE,
    ),
    Explanation(
        r"has an inhomogeneous shape",
        "MS523",
        Text(
            "An array is made from rows of different lengths, so it has no shape.",
            "用长度不同的行创建数组，无法确定其形状。",
        ),
        Text("Give all rows one length, or pad them.", "让各行等长，或先做填充。"),
        Topic.SHAPE,
    ),
    Explanation(
        r"could not convert string to \w+: (?P<text>'[^']*')"
        r"|invalid literal for int.{0,20}: (?P<text_>'[^']*')",
        None,
        Text(
            "The string `{text}` is read as a number, and is none.",
            "字符串 `{text}` 不能转换为数字。",
        ),
        _TRACE_IT,
        Topic.VALUE | Topic.TYPE,
    ),
    Explanation(
        r"IndexError: (?P<type>tuple|list) (?:assignment )?index out of range",
        None,
        Text(
            "An index lies beyond the length of {type}. If that is a shape, the tensor has too "
            "few axes.",
            "下标超出了{type}的长度。如果它是形状，说明张量的轴数不够。",
        ),
        _TRACE_IT,
        Topic.SHAPE | Topic.VALUE,
    ),
    Explanation(
        r"KeyError: '(?P<name>[^' ]{1,200})'",
        None,
        Text("A dict is asked for `{name}`, and has no such key.", "字典中没有键 `{name}`。"),
        Text("Print its keys, and use one of those.", "打印它的键，并使用其中之一。"),
        Topic.NAME | Topic.VALUE,
    ),
    Explanation(
        r"name '(?P<name>\w+)' is not defined|local variable '(?P<name_>\w+)' (?:referenced|where)",
        None,
        Text("`{name}` is read where nothing has bound it.", "读取 `{name}` 时它还没有被赋值。"),
        Text("Import or assign it first, or mend its spelling.", "先导入或赋值，或修正拼写。"),
        Topic.NAME,
    ),
    Explanation(
        r"^ZeroDivisionError",
        None,
        Text("A number is divided by a value that is 0.", "除数的值为 0。"),
        _TRACE_IT,
        Topic.VALUE,
    ),
    Explanation(
        r"No such file or directory: '(?P<file>[^']*)'"
        r"|The (?:folder|file) (?P<file_>\S+) does not exist",
        None,
        Text("`{file}` does not exist, or cannot be read.", "`{file}` 不存在或无法读取。"),
        Text(
            "Check the path. A relative one counts from the folder that the program is run in.",
            "检查路径。相对路径以运行程序时所在的目录为起点。",
        ),
        Topic.SURROUNDINGS,
    ),
)

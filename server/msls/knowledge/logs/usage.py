"""Messages about shapes, dtypes, devices and the API."""

from msls.knowledge.logs.explanation import Explanation
from msls.text.language import Text

EXPLANATIONS = (
    Explanation(
        r"'x1_col'|got x_col|shape1\[-1\] must be equal to shape2\[-2\]",
        "MS501",
        Text(
            "The inner sizes of a matrix product differ. Usually a Dense layer gets another "
            "number of features than it was built for.",
            "矩阵乘法的内维不一致。通常是 Dense 层收到的特征数与构造时给出的不同。",
        ),
        Text(
            "Set `in_channels` to the size that arrives, or transpose. `msls --shapes` shows "
            "each layer's size; the device is not the cause.",
            "把 `in_channels` 设为实际传入的尺寸，或做转置。`msls --shapes` 可显示每层的尺寸；"
            "这与设备无关。",
        ),
    ),
    Explanation(
        r"'C_in' of input 'x' shape|'scale_dim0' and input channel"
        r"|should be equal to input_x's channel dimension",
        "MS501",
        Text(
            "A layer gets another number of channels than it was built for.",
            "层收到的通道数与构造时给出的不同。",
        ),
        Text("Match the layer to axis 1 of its input.", "让该层与输入的第 1 轴一致。"),
    ),
    Explanation(
        r"need to broadcast",
        "MS503",
        Text("Two tensors have shapes that do not broadcast.", "两个张量的形状无法广播。"),
        Text(
            "Project one of them, or add axes of size one where they belong.",
            "对其中一个做投影，或在合适的位置补上大小为 1 的轴。",
        ),
    ),
    Explanation(
        r"accumulate of x_shape must be equal to out_shape|is invalid for input of size",
        "MS506",
        Text(
            "A reshape changes the number of elements, often through a literal batch size.",
            "reshape 改变了元素个数，常见原因是写死了 batch 大小。",
        ),
        Text(
            "Use -1 or `x.shape[0]` for the batch axis, and check the other sizes.",
            "batch 轴使用 -1 或 `x.shape[0]`，并检查其他尺寸。",
        ),
    ),
    Explanation(
        r"can not concat with|\[Concat\] only support one axis different",
        "MS505",
        Text(
            "Tensors that are concatenated differ on another axis than the one they are joined "
            "along.",
            "被拼接的张量在拼接轴以外的轴上尺寸不同。",
        ),
        Text(
            "Name the right axis, or bring the other sizes into line.",
            "指定正确的轴，或让其他尺寸一致。",
        ),
    ),
    Explanation(
        r"must be greater than or equal to kernel_size",
        "MS509",
        Text("A feature map has become smaller than the kernel.", "特征图已经比卷积核还小。"),
        Text(
            "Use a smaller kernel, padding, or a larger input.",
            "改用更小的卷积核、加上 padding，或增大输入。",
        ),
    ),
    Explanation(
        r"the in_shape must have \d+ dims|the axis must be in \[|is out of bounds for dimension",
        "MS507",
        Text(
            "A tensor has fewer axes, or a shorter one, than this operator needs.",
            "张量的轴数或某个轴的长度少于该算子的要求。",
        ),
        Text(
            "Check the shape that arrives; a squeeze with no axis or a wrong number of layers in "
            "a state is a usual cause.",
            "检查传入的形状；常见原因是没有指定轴的 squeeze，或状态中的层数不对。",
        ),
    ),
    Explanation(
        r"'input_x' and 'perm' must be equal|size of perm should equal to rank"
        r"|number of axes must be equal to the dimension of Tensor",
        "MS508",
        Text("A transpose does not name each axis once.", "transpose 没有把每个轴各写一次。"),
        Text(
            "List all axes, or use `swapaxes` for two.",
            "列出所有的轴；只交换两个轴时用 `swapaxes`。",
        ),
    ),
    Explanation(
        r"For '\w*Loss', (?:the )?(?:two inputs?|rank of)",
        "MS511",
        Text(
            "The predictions and the labels of a loss have shapes that don't go together.",
            "损失函数的预测值与标签的形状不匹配。",
        ),
        Text(
            "Flatten or squeeze stray axes of size one, or reshape the labels.",
            "展平或去掉多余的大小为 1 的轴，或调整标签的形状。",
        ),
    ),
    Explanation(
        r"the type of 'x2' should be same as 'x1'|the input type must be same",
        "MS601",
        Text(
            "Two tensors of different dtype meet. NumPy makes float64 unless told otherwise.",
            "两个 dtype 不同的张量相遇了。NumPy 默认生成 float64。",
        ),
        Text(
            "Cast the input, as with `Tensor(data, mindspore.float32)`.",
            "转换输入的类型，如 `Tensor(data, mindspore.float32)`。",
        ),
    ),
    Explanation(
        r"the 'labels' should be Int32|input argument\[indices\] must be a type of",
        "MS603",
        Text(
            "Labels or indices have a dtype that this operator refuses.",
            "标签或下标的 dtype 不被该算子接受。",
        ),
        Text("Cast them to int32.", "把它们转换为 int32。"),
    ),
    Explanation(
        r"The kernel \w+ unregistered|Unsupported op \[|Kernel select failed|Select CPU operator",
        "MS707",
        Text(
            "This device has no kernel for the operator, or none for these dtypes.",
            "当前设备没有该算子的内核，或没有支持这些 dtype 的内核。",
        ),
        Text(
            "Cast the inputs, use an operator that the device supports, or run on another device.",
            "转换输入的类型、换用该设备支持的算子，或在其他设备上运行。",
        ),
    ),
    Explanation(
        r"Unsupported device target",
        None,
        Text(
            "This MindSpore cannot use the device that the code selects: there is no card, or "
            "CANN is not set up.",
            "当前的 MindSpore 无法使用代码选择的设备：没有加速卡，或 CANN 未配置。",
        ),
        Text(
            "Source CANN's `set_env.sh` and check `npu-smi info`, or select the CPU.",
            "执行 CANN 的 `set_env.sh` 并检查 `npu-smi info`，或改用 CPU。",
        ),
    ),
    Explanation(
        r"'pad' must be zero when 'pad_mode'|can not be set to non-default value when pad_mode",
        "MS721",
        Text(
            "Padding is given, but `pad_mode` does not allow it.",
            "给出了 padding，但 `pad_mode` 不允许。",
        ),
        Text('Add `pad_mode="pad"`.', '加上 `pad_mode="pad"`。'),
    ),
    Explanation(
        r"must be (?:str and must be )?in '?\[[^\]]*\]'?, but got|'device_target' must be one of",
        "MS705",
        Text(
            "A string argument is not one of the allowed values, which are case sensitive.",
            "字符串参数不在允许的取值之内（区分大小写）。",
        ),
        Text("Use one of the values that the message lists.", "使用错误信息中列出的取值之一。"),
    ),
    Explanation(
        r"cannot import name '\w+' from 'mindspore|module 'mindspore[\w.]*' has no attribute"
        r"|No module named 'mindspore\.|'(?:Stub)?Tensor' object has no attribute"
        r"|The '\w+' object has no attribute '[a-z]",
        "MS701",
        Text(
            "The installed MindSpore has no such name: it is misspelt, PyTorch's, removed or too "
            "new.",
            "已安装的 MindSpore 中没有这个名字：可能是拼错了、是 PyTorch 的写法、已被移除或太新。",
        ),
        Text(
            "Look the name up in the documentation of your release.",
            "查阅所用版本的文档确认该名字。",
        ),
        generic=True,
    ),
    Explanation(
        r"got an unexpected keyword argument|invalid keys are passed as kwargs",
        "MS703",
        Text(
            "The function has no such keyword. Names differ from PyTorch's, and between releases.",
            "该函数没有这个关键字参数。参数名与 PyTorch 不同，各版本之间也有差异。",
        ),
        Text(
            "Use the name of your release, or pass the argument by position.",
            "使用所用版本的参数名，或按位置传入。",
        ),
        generic=True,
    ),
    Explanation(
        r"TypeError: too many positional arguments",
        "MS706",
        Text(
            "A Primitive class is probably called like a function.",
            "很可能是把 Primitive 类当成函数调用了。",
        ),
        Text(
            "Create it first, as in `ops.Exp()(x)`, or use the function `ops.exp(x)`.",
            "先实例化，如 `ops.Exp()(x)`；或使用函数 `ops.exp(x)`。",
        ),
        generic=True,
    ),
    Explanation(
        r"'int' object is not callable",
        "MS722",
        Text(
            "A number is called. In MindSpore `Tensor.size` is the number of elements, not a "
            "method.",
            "对数字进行了调用。在 MindSpore 中 `Tensor.size` 是元素个数，不是方法。",
        ),
        Text("Write `x.shape[0]` for `x.size(0)`.", "把 `x.size(0)` 改为 `x.shape[0]`。"),
        generic=True,
    ),
    Explanation(
        r"'tuple' object has no attribute",
        "MS723",
        Text(
            "A tuple is used as a Tensor. From MindSpore 2.7, `x.max(1)` gives values and indices.",
            "把元组当成了 Tensor。从 MindSpore 2.7 起，`x.max(1)` 会同时返回值和下标。",
        ),
        Text(
            "Take the item that you mean, or write `x.max(axis=1)`.",
            "取出需要的那一项，或写成 `x.max(axis=1)`。",
        ),
        generic=True,
    ),
    Explanation(
        r"Segmentation fault|SIGSEGV",
        None,
        Text(
            "MindSpore crashed. Computing with a placeholder does this, and so can branches that "
            "return different structures, or a custom kernel.",
            "MindSpore 崩溃了。用占位张量计算会导致崩溃；"
            "各分支返回的结构不同或自定义内核也可能导致崩溃。",
        ),
        Text(
            "Run `msls --check`, or `msls --verify` to find the line.",
            "运行 `msls --check`，或用 `msls --verify` 定位到具体的行。",
        ),
        generic=True,
    ),
)

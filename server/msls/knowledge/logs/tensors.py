"""Messages about shapes, dtypes and devices that say more than which argument is refused."""

from msls.knowledge.logs.explanation import Explanation, Topic
from msls.text.language import Text

_SIZES = r"[\[({][-\d, ]*[\])}]"
_INNER = r"got '?x1?_col'?:? ?(?P<got>\d+)\W{1,3}(?:and )?'?(?:x2|y)_row'?:? ?(?P<wanted>\d+)"
_SET_CHANNELS = Text(
    "Build the layer for the size that arrives, or mend what gives it that size. "
    "`msls --shapes` shows what each layer gives.",
    "按实际传入的尺寸构造该层，或修正产生该尺寸的代码。`msls --shapes` 可显示每层的输出形状。",
)
_TAKE_THE_SIZES = Text(
    "Take the sizes from the tensor, as in `x.shape[0]`, or leave one of them to -1.",
    "从张量本身取尺寸（如 `x.shape[0]`），或把其中一个写成 -1。",
)

EXPLANATIONS = (
    Explanation(
        _INNER,
        "MS501",
        Text(
            "The inner sizes of a matrix product differ. For the Dense layer in the traceback, "
            "that means {got} features where it is built for {wanted}.",
            "矩阵乘法的内维不一致。对回溯中的 Dense 层而言，"
            "即按 {wanted} 个特征构造却收到了 {got} 个。",
        ),
        _SET_CHANNELS,
        Topic.SHAPE,
        needs=r"nn[/\\]layer[/\\]basic\.py",
    ),
    Explanation(
        _INNER,
        "MS504",
        Text(
            "The inner sizes of a matrix product differ: {got} columns meet {wanted} rows.",
            "矩阵乘法的内维不一致：左侧有 {got} 列，右侧有 {wanted} 行。",
        ),
        Text(
            "Transpose one operand, or mend its size. In a layer, the second is the weight.",
            "转置其中一个操作数，或修正其尺寸。若发生在层内，右侧的是权重。",
        ),
        Topic.SHAPE,
    ),
    Explanation(
        r"'C_in' of input 'weight' shape: (?P<wanted>\d+), but got 'C_in' of input 'x' shape: "
        r"(?P<got>\d+), and 'group': (?P<groups>\d+)",
        "MS501",
        Text(
            "A convolution whose weight has {wanted} input channels (group={groups}) gets a "
            "tensor of size {got} on its channel axis.",
            "卷积的权重有 {wanted} 个输入通道（group={groups}），但输入的通道轴大小为 {got}。",
        ),
        Text(
            "Match `in_channels` to axis 1 of the input. If the channels come last, transpose.",
            "让 `in_channels` 与输入的第 1 轴一致；若通道在最后一个轴上，请先转置。",
        ),
        Topic.SHAPE,
    ),
    Explanation(
        r"input_x's channel dimension: (?P<got>\d+), bu[gt] got \w+\.shape\[0\]: (?P<wanted>\d+)",
        "MS501",
        Text(
            "A batch norm that is built for {wanted} channels gets {got}.",
            "按 {wanted} 个通道构造的批归一化层收到了 {got} 个通道。",
        ),
        _SET_CHANNELS,
        Topic.SHAPE,
    ),
    Explanation(
        rf"For '(?P<operator>\w+)'.{{0,60}}need to broadcast.{{0,200}}?but got "
        rf"\w+\.shape = (?P<one>(?:\[const vector\])?{_SIZES}) and "
        rf"\w+\.shape = (?P<other>(?:\[const vector\])?{_SIZES})",
        "MS503",
        Text(
            "`{operator}` gets tensors of shapes {one} and {other}, which do not broadcast.",
            "`{operator}` 收到的张量形状为 {one} 和 {other}，二者无法广播。",
        ),
        Text(
            "Counted from the last axis, each pair of sizes must be equal, or one of them 1.",
            "从最后一个轴数起，每一对尺寸必须相等，或其中之一为 1。",
        ),
        Topic.SHAPE,
    ),
    Explanation(
        r"shape '(?P<shape>[^']*)' is invalid for input of size (?P<count>\d+)",
        "MS506",
        Text(
            "A tensor of {count} elements cannot be reshaped to {shape}.",
            "含 {count} 个元素的张量无法 reshape 为 {shape}。",
        ),
        _TAKE_THE_SIZES,
        Topic.SHAPE | Topic.VALUE,
        operator="Reshape",
    ),
    Explanation(
        r"accumulate of x_shape must be equal to out_shape, but got (?P<shapes>.{0,160}[\])}])",
        "MS506",
        Text(
            "A reshape changes the number of elements: {shapes}.",
            "reshape 改变了元素个数：{shapes}。",
        ),
        _TAKE_THE_SIZES,
        Topic.SHAPE | Topic.VALUE,
        operator="Reshape",
    ),
    Explanation(
        r"\[(?P<operator>Concat)\] only support one axis different.{0,50}?shapes is "
        r"\[const vector\]\{(?P<shapes>.{0,300})\}\)",
        "MS505",
        Text(
            "Tensors that are concatenated have shapes that differ on more than one axis: "
            "{shapes}.",
            "被拼接的张量在不止一个轴上尺寸不同：{shapes}。",
        ),
        Text(
            "Bring the sizes into line on all axes but the one that they are joined along.",
            "让拼接轴以外的各轴尺寸一致。",
        ),
        Topic.SHAPE,
    ),
    Explanation(
        r"index (?P<index>-?\d+) is out of bounds for (?:dimension|axis)(?: \d+)? with size "
        r"(?P<size>\d+)",
        "MS518",
        Text(
            "Index {index} is asked of an axis whose size is {size}.",
            "对大小为 {size} 的轴使用了下标 {index}。",
        ),
        Text(
            "Check the index, and the shape of the tensor that arrives.",
            "检查下标，以及传入张量的形状。",
        ),
        Topic.SHAPE | Topic.VALUE,
    ),
    Explanation(
        r"For '(?P<operator>\w+)', the type of '\w+' should be same as '\w+', but got '\w+' with "
        r"type (?P<one>\S+) and '\w+' with type (?P<other>\S+)",
        "MS602",
        Text(
            "`{operator}` needs operands of one dtype, and gets {one} and {other}.",
            "`{operator}` 要求操作数的 dtype 相同，但收到了 {one} 和 {other}。",
        ),
        Text(
            "Cast one of them with `astype`. In a layer, the second is the weight.",
            "用 `astype` 转换其中之一。若发生在层内，后者是权重。",
        ),
        Topic.DTYPE,
    ),
    Explanation(
        r"\[SoftmaxCrossEntropyWithLogits\], the input type must be same.{0,60}"
        r"\[label\w*\]:Tensor\[(?P<labels>U?Int\d+)\]",
        "MS670",
        Text(
            "`SoftmaxCrossEntropyWithLogits` gets {labels} labels. Without `sparse=True` it takes "
            "one-hot labels in the dtype of the logits.",
            "`SoftmaxCrossEntropyWithLogits` 收到了 {labels} 类型的标签。未设置 `sparse=True` 时，"
            "它需要与 logits 同 dtype 的 one-hot 标签。",
        ),
        Text(
            "For class numbers pass `sparse=True`; cast labels that are one-hot already.",
            "标签是类别编号时请传入 `sparse=True`；已是 one-hot 的标签则转换其 dtype。",
        ),
        Topic.DTYPE,
    ),
    Explanation(
        r"'(?P<operator>Transpose)',? perms should all be unique dim, but ?(?P<axis>-?\d+)",
        "MS508",
        Text("A transpose names axis {axis} twice.", "transpose 把第 {axis} 轴写了两次。"),
        Text("Name each axis once.", "每个轴各写一次。"),
        Topic.SHAPE | Topic.VALUE,
    ),
    Explanation(
        r"'(?P<operator>Transpose)', size of perm should equal to rank of x, but got "
        r"(?P<count>\d+) and (?P<rank>\d+)",
        "MS508",
        Text(
            "A transpose names {count} axes of a tensor that has {rank}.",
            "transpose 写了 {count} 个轴，但张量有 {rank} 个轴。",
        ),
        Text(
            "Name each axis once, or use `swapaxes` for two.",
            "每个轴各写一次；只交换两个轴时用 `swapaxes`。",
        ),
        Topic.SHAPE | Topic.VALUE,
    ),
    Explanation(
        r"invalid proposed_shape dimension|only one dimension can be inferred",
        "MS528",
        Text(
            "A reshape is given a size below -1, or -1 more than once.",
            "reshape 收到了小于 -1 的尺寸，或不止一个 -1。",
        ),
        Text("Leave at most one size to -1.", "最多只能有一个尺寸写成 -1。"),
        Topic.SHAPE | Topic.VALUE,
        operator="Reshape",
    ),
    Explanation(
        r"\[(?P<operator>\w+)\], the input type must be same\.(?: but got)? "
        r"name:\[(?P<first>\w+)\]:(?P<one>\S+) (?:name:\[\w+\]:(?P=one) )*"
        r"name:\[(?P<second>\w+)\]:(?P<other>\S+)",
        "MS754",
        Text(
            "`{operator}` needs inputs of one dtype, but `{first}` is {one} and `{second}` is "
            "{other}.",
            "`{operator}` 要求各输入的 dtype 相同，但 `{first}` 是 {one}，`{second}` 是 {other}。",
        ),
        Text("Give them the same dtype.", "让它们的 dtype 一致。"),
        Topic.DTYPE,
    ),
    Explanation(
        r"Select (?P<device>\w+) operator\[(?P<operator>\w+)\] fail! Unsupported data type"
        r"(?:.*but get input\[(?:\[const vector\]\{)?(?P<dtypes>[\w ,]+))?",
        "MS754",
        Text(
            "`{operator}` has no {device} kernel for the dtypes of its inputs ({dtypes}).",
            "`{operator}` 没有支持这些输入 dtype（{dtypes}）的 {device} 内核。",
        ),
        Text(
            "Cast the inputs to one of the combinations that the message lists.",
            "把输入转换为错误信息中列出的某种组合。",
        ),
        Topic.DTYPE,
    ),
    Explanation(
        r"Unsupported op \[(?P<operator>\w+)\]|The kernel (?P<operator_>\w+) unregistered"
        r"|Create kernelmod for op (?P<operator__>\w+) failed",
        "MS707",
        Text("This device has no kernel for `{operator}`.", "当前设备没有 `{operator}` 的内核。"),
        Text(
            "Use an operator that the device supports, or run on another device.",
            "换用该设备支持的算子，或在其他设备上运行。",
        ),
        Topic.DTYPE,
    ),
    Explanation(
        r"KernelMod Init Failed: (?P<operator>\w+)",
        None,
        Text(
            "The kernel of `{operator}` cannot be set up for the dtypes or settings of this call.",
            "`{operator}` 的内核无法按本次调用的 dtype 或设置完成初始化。",
        ),
        Text(
            "Check the inputs' dtypes. An `[ERROR]` line above the traceback may name one.",
            "检查输入的 dtype。回溯上方的 `[ERROR]` 行可能会指出是哪一个。",
        ),
        Topic.DTYPE | Topic.VALUE,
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
        Topic.SURROUNDINGS,
    ),
    Explanation(
        r"(?i)memory (?:is )?not enough|memory isn't enough|out of memory|^MemoryError",
        None,
        Text("The device or the host ran out of memory.", "设备或主机内存不足。"),
        Text(
            "Use a smaller batch or network, and see whether another process holds the card.",
            "减小 batch 或网络，并检查是否有其他进程占用了加速卡。",
        ),
        Topic.SURROUNDINGS,
    ),
    Explanation(
        r"'pad' must be zero when 'pad_mode'|can not be set to non-default value when pad_mode",
        "MS721",
        Text(
            "Padding, or a setting that needs it, is given, but `pad_mode` does not allow it.",
            "给出了 padding 或依赖它的设置，但 `pad_mode` 不允许。",
        ),
        Text('Add `pad_mode="pad"`.', '加上 `pad_mode="pad"`。'),
        Topic.VALUE,
    ),
    Explanation(
        r"Segmentation fault|SIGSEGV",
        None,
        Text(
            "The process crashed in native code, and the log does not say why.",
            "进程在本地代码中崩溃，日志没有给出原因。",
        ),
        Text(
            "Run `msls --check`, or `msls --verify` to find the line.",
            "运行 `msls --check`，或用 `msls --verify` 定位到具体的行。",
        ),
        generic=True,
    ),
)

"""Messages from a data pipeline, and from loading a checkpoint."""

from msls.knowledge.logs.explanation import Explanation, Topic
from msls.text.language import Text

_WEIGHT = r"(?<!\S)(?P<weight>\S+) in the argument 'net' should have the same "

EXPLANATIONS = (
    Explanation(
        r"column name: ?(?P<name>\S+) (?:doesn't|does not) exist",
        "MS451",
        Text(
            "A step of the pipeline names the column `{name}`, which the data set does not have.",
            "数据管道的某一步使用了列 `{name}`，但数据集中没有这一列。",
        ),
        Text("Use one of the names in `get_col_names()`.", "使用 `get_col_names()` 中的列名。"),
        Topic.PIPELINE,
    ),
    Explanation(
        r"'(?P<operator>GeneratorDataset)' should return same number.{0,100}column_names is: ?"
        r"(?P<names>\d+) and number of returned NumPy array is: ?(?P<values>\d+)",
        "MS452",
        Text(
            "The source of a `GeneratorDataset` gives {values} values for a row, and "
            "`column_names` has {names}.",
            "`GeneratorDataset` 的数据源每行给出 {values} 个值，而 `column_names` 有 {names} 个。",
        ),
        Text("Name one column for each value.", "为每个值指定一个列名。"),
        Topic.PIPELINE,
    ),
    Explanation(
        r"columns returned in '(?P<operator>map)' operations: (?P<values>\d+), the number of "
        r"'output_columns': (?P<names>\d+)",
        "MS452",
        Text(
            "The operations of a `map` return {values} values, for {names} output columns.",
            "`map` 的操作返回了 {values} 个值，而输出列有 {names} 个。",
        ),
        Text(
            "Name one of `output_columns` for each value.",
            "在 `output_columns` 中为每个值指定列名。",
        ),
        Topic.PIPELINE,
    ),
    Explanation(
        r"Cannot (?P<operator>batch) tensors with different shapes in column (?P<column>\w+)\. "
        r"First element had shape (?P<one><[\d,]*>) and this element had shape (?P<other><[\d,]*>)"
        r"|Inconsistent (?P<operator_>batch) shapes.{0,100}in column (?P<column_>\w+), expected "
        r"shape for this column is: ?(?P<one_><[\d,]*>), got shape: ?(?P<other_><[\d,]*>)",
        "MS456",
        Text(
            "Rows of shapes {one} and {other} meet in column {column} of one batch.",
            "同一个 batch 的第 {column} 列中出现了形状为 {one} 和 {other} 的行。",
        ),
        Text(
            "Resize, crop or pad the rows before `batch`, or use `padded_batch`.",
            "在 `batch` 之前缩放、裁剪或填充，或改用 `padded_batch`。",
        ),
        Topic.PIPELINE | Topic.SHAPE,
    ),
    Explanation(
        r"map operation: \[(?!PyFunc)(?P<operator>\w+)\] failed\. (?:\w+: )?"
        r"(?P<reason>.{1,300}?)(?: Line of code|$)",
        "MS455",
        Text(
            "The transform `{operator}` cannot take the sample that reaches it: {reason}.",
            "变换 `{operator}` 无法处理传给它的样本：{reason}。",
        ),
        Text(
            "Check its settings, and the shape and dtype that the steps before it give.",
            "检查它的设置，以及前面各步给出的形状和 dtype。",
        ),
        Topic.PIPELINE | Topic.SHAPE | Topic.DTYPE,
    ),
    Explanation(
        r"no valid data in dataset",
        "MS661",
        Text("The data set is empty: it gives no batch.", "数据集为空，给不出任何 batch。"),
        Text(
            "Check its files, and that `drop_remainder` does not drop the only batch.",
            "检查数据文件，并确认 `drop_remainder` 没有丢掉唯一的 batch。",
        ),
        Topic.PIPELINE,
    ),
    Explanation(
        r"data pipeline is not a tree",
        "MS459",
        Text("Two steps of one pipeline read the same data set.", "管道中有两步读取同一个数据集。"),
        Text("Build a data set for each of them.", "为每一步各自构建数据集。"),
        Topic.PIPELINE,
    ),
    Explanation(
        _WEIGHT + r"shape.{0,200}?its shape (?P<own>\([^)]*\)) in the argument 'net' and shape "
        r"(?P<saved>\([^)]*\))",
        "MS871",
        Text(
            "`{weight}` has the shape {own} in the network, and {saved} in the checkpoint.",
            "`{weight}` 在网络中的形状是 {own}，在 checkpoint 中是 {saved}。",
        ),
        Text(
            "Build the network as it was when saved. For a new head, drop its weights from the "
            "dict before loading.",
            "按保存时的设置构建网络。若要更换输出层，加载前先从字典中去掉它的权重。",
        ),
        Topic.CHECKPOINT,
    ),
    Explanation(
        _WEIGHT + r"type.{0,200}?its type (?P<own>\w+) in the argument 'net' "
        r"and type (?P<saved>\w+)",
        "MS872",
        Text(
            "`{weight}` has the dtype {own} in the network, and {saved} in the checkpoint.",
            "`{weight}` 在网络中的 dtype 是 {own}，在 checkpoint 中是 {saved}。",
        ),
        Text("Cast the saved value before loading it.", "加载之前先转换所保存的值的 dtype。"),
        Topic.CHECKPOINT,
    ),
    Explanation(
        r"'parameter_dict' should be a 'str' and 'Parameter' ?, but got \S+ \S+ "
        r"and (?P<type><.*?>)",
        "MS874",
        Text(
            "The dict that is loaded into the network holds {type}, where it needs Parameters.",
            "加载到网络的字典中含有{type}，但它的值必须是 Parameter。",
        ),
        Text("Wrap each value in `Parameter`.", "用 `Parameter` 包装每个值。"),
        Topic.CHECKPOINT | Topic.TYPE,
    ),
    Explanation(
        r"the checkpoint file:? (?P<file>\S+) does not exist",
        None,
        Text("The checkpoint `{file}` does not exist.", "checkpoint 文件 `{file}` 不存在。"),
        Text(
            "Check the path. `ModelCheckpoint` adds the epoch and the step to the name.",
            "检查路径。`ModelCheckpoint` 会在文件名后加上 epoch 和 step。",
        ),
        Topic.CHECKPOINT,
    ),
    Explanation(
        r"checkpoint file (?:format must same with|should end with)",
        "MS876",
        Text(
            "The checkpoint's name does not end as its format needs, by default in `.ckpt`.",
            "checkpoint 的文件名后缀与格式不符（默认应为 `.ckpt`）。",
        ),
        Text(
            "Name the right file, or its `format`. Weights from another framework need converting.",
            "指定正确的文件或 `format`。其他框架的权重需要先转换。",
        ),
        Topic.CHECKPOINT,
    ),
    Explanation(
        r"Failed to read the checkpoint file:? (?P<file>\S+)",
        None,
        Text(
            "`{file}` cannot be read as a checkpoint: it is cut short, encrypted, of another "
            "format, or not readable.",
            "`{file}` 无法作为 checkpoint 读取：可能不完整、已加密、格式不同或没有读取权限。",
        ),
        Text("Check its size, and copy or save it again.", "检查文件大小，并重新复制或保存。"),
        Topic.SURROUNDINGS,
    ),
)

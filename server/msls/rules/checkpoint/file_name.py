"""A checkpoint or a graph is loaded or exported under a name that MindSpore refuses.

Saving adds `.ckpt` or `.mindir` to a name, and loading does not. A `.safetensors` file needs
`format="safetensors"`, and PyTorch's files are not read at all. The name of an export may hold only
ASCII letters, digits and `@_-.:/\\`. None of these functions takes a `Path`.

Bad:

    ms.save_checkpoint(nn.Dense(3, 2), "best")
    print(ms.load_checkpoint("best"))

Good:

    ms.save_checkpoint(nn.Dense(3, 2), "best")
    print(ms.load_checkpoint("best.ckpt"))

Fix: Adds the suffix, the format or `str`. It is unsafe.
"""

from __future__ import annotations

from pathlib import PurePath

from msls.fixes.arguments import append_keyword
from msls.fixes.expressions import with_string
from msls.fixes.fix import Fix, surround
from msls.interpreter.facts.api import BuiltinCalled
from msls.interpreter.facts.checkpoints import SuffixForgotten
from msls.knowledge.checkpoints import EXPORT_NAME_CHARACTERS
from msls.rules.checkpoint._shared import certainty, tell
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import VALUE_COMES_FROM, WRITE, shortened
from msls.text.language import Text
from msls.values.base import Site, Value
from msls.values.objects import Instance
from msls.values.paths import PATH
from msls.values.plain import Const, as_str

RULE = Rule(
    "MS876",
    "checkpoint-file-name",
    __doc__,
    """加载或导出 checkpoint、计算图时，使用了 MindSpore 不接受的文件名。

保存时会给名称加上 `.ckpt` 或 `.mindir`，加载时则不会。`.safetensors` 文件需要
`format="safetensors"`，PyTorch 的文件则完全无法读取。
导出的文件名只能包含 ASCII 字母、数字和 `@_-.:/\\`。这些函数都不接受 `Path`。

Fix: 补上后缀、格式或 `str`。这是不安全的修复。
""",
)

SUFFIX = Text(
    "the file was saved as `{file}`, and loading adds no suffix",
    "该文件被保存为 `{file}`，而加载时不会补上后缀",
)
OTHER_KIND = Text(
    "`{api}` takes a `{wanted}` file here, not `{given}`; {advice}",
    "此处 `{api}` 需要 `{wanted}` 文件，而不是 `{given}`；{advice}",
)
CHARACTER = Text(
    "`export` refuses `{letter}` in a file name; it takes ASCII letters, digits and `@_-.:/\\`",
    "`export` 不接受文件名中的 `{letter}`；只接受 ASCII 字母、数字和 `@_-.:/\\`",
)
BARE = Text("`load` needs the suffix `.mindir`", "`load` 需要 `.mindir` 后缀")
NO_PATH = Text("`{api}` takes a string, and no `Path`", "`{api}` 只接受字符串，不接受 `Path`")
AS_STRING = Text("convert it with `str`", "用 `str` 转换")
FORMAT = Text('pass `format="{format}"`', '请传入 `format="{format}"`')
CONVERT = Text("convert it first", "请先转换该文件")
USE = Text("use `{api}`", "请使用 `{api}`")
_FOREIGN = (".pth", ".pt", ".pkl", ".bin", ".npy", ".npz", ".h5", ".onnx", ".air", ".pdparams")
_NAME_AT = {
    "mindspore.save_checkpoint": 1,
    "mindspore.load_checkpoint": 0,
    "mindspore.load": 0,
    "mindspore.export": None,
}
_OWN = (".ckpt", ".safetensors", ".mindir")


def _with_suffix(site: Site | None, name: Value | None, suffix: str) -> Fix:
    whole = f"{as_str(name)}{suffix}"
    is_plain = EXPORT_NAME_CHARACTERS.issuperset(whole) and "\\" not in whole
    return Fix(WRITE.format(text=f'"{whole}"'), with_string(site, whole) if is_plain else None)


@RULE.on(BuiltinCalled, _NAME_AT)
def check_type(fact: BuiltinCalled, report: Report) -> None:
    place = (_NAME_AT[fact.name], "ckpt_file_name", "file_name")
    name, site = fact.call.get(*place), fact.call.site_of(*place)
    if site is not None and isinstance(name, Instance) and name.is_a(PATH):
        message = NO_PATH.format(api=fact.name.rpartition(".")[2])
        fix = Fix(AS_STRING, surround(site, "str(", ")"))
        report.add(certainty(report), site, message, fixes=[fix])


@RULE.on(SuffixForgotten)
def check_suffix(fact: SuffixForgotten, report: Report) -> None:
    name = fact.call.get(0, "ckpt_file_name", "file_name")
    site = fact.call.site_of(0, "ckpt_file_name", "file_name")
    fix = _with_suffix(site, name, PurePath(fact.file.name).suffix)
    message = SUFFIX.format(file=fact.file.name)
    tell(report, Severity.ERROR, site or fact.call.site, fact.file, message, fixes=[fix])


@RULE.on(BuiltinCalled, ["mindspore.load_checkpoint", "mindspore.load"])
def check_kind(fact: BuiltinCalled, report: Report) -> None:
    call, api = fact.call, fact.name.rpartition(".")[2]
    name, chosen = call.get(0, "ckpt_file_name", "file_name"), call.get(10, "format")
    extension = "mindir" if api == "load" else as_str(chosen or Const("ckpt"))
    given, wanted = PurePath(as_str(name) or "").suffix, f".{extension}"
    site = call.site_of(0, "ckpt_file_name", "file_name") or call.site
    # A default with no suffix is only there to be replaced.
    is_bare = api == "load" and not given and name is not None and name.origin == site
    if is_bare and as_str(name) and not (as_str(name) or "").endswith("mindir"):
        report.add(certainty(report), site, BARE, fixes=[_with_suffix(site, name, wanted)])
    if name is None or wanted not in _OWN or given == wanted or given not in (*_OWN, *_FOREIGN):
        return
    symbol, fix = report.query.api.symbol(fact.name), None
    if ".mindir" in (given, wanted) and given in _OWN:
        advice = USE.format(api="ms.load_checkpoint" if api == "load" else "ms.load")
    elif given in _OWN and symbol is not None and "format" in symbol.positions:
        advice = FORMAT.format(format=given[1:])
        fix = Fix(advice, None if chosen else append_keyword(call, "format", f'"{given[1:]}"'))
    else:
        advice = CONVERT
    message = OTHER_KIND.format(api=api, wanted=wanted, given=given, advice=advice)
    report.add(certainty(report), site, message, [(name.origin, VALUE_COMES_FROM)], [fix])


@RULE.on(BuiltinCalled, ["mindspore.export"])
def check_export(fact: BuiltinCalled, report: Report) -> None:
    name = fact.call.get(None, "file_name")
    # A folder may come from `__file__`, which is another on the machine that runs it.
    last = PurePath(as_str(name) or "").name
    if name and (letter := next((c for c in last if c not in EXPORT_NAME_CHARACTERS), None)):
        site = fact.call.site_of(None, "file_name") or fact.call.site
        message = CHARACTER.format(letter=shortened(letter) or " ")
        report.add(certainty(report), site, message, [(name.origin, VALUE_COMES_FROM)])

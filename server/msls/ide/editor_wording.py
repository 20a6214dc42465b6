"""Advice that is worded for the terminal, as an editor gives it: by settings and lenses.

Whole phrases are replaced, never a bare option, which a message may quote from the user's script.
"""

from __future__ import annotations

import re
from functools import cache

from msls.text.language import LANGUAGES, Text

# A `{field}` stands for a name or a path.
PHRASES = {
    Text("name one with --python", "请用 --python 指定"): Text(
        "name one in the setting `msls.python`", "请在设置 `msls.python` 中指定"
    ),
    Text("set it with --mindspore-version", "可用 --mindspore-version 指定"): Text(
        "name it in the setting `msls.mindsporeVersion`", "可在设置 `msls.mindsporeVersion` 中指定"
    ),
    Text("--timeout gives it longer", "可用 --timeout 延长"): Text(
        "the setting `msls.timeout` gives it longer", "可通过设置 `msls.timeout` 延长"
    ),
    Text("run it on an NPU with --host", "可用 --host 在 NPU 上运行"): Text(
        "name a host with an NPU in the setting `msls.host`",
        "可在设置 `msls.host` 中指定带 NPU 的主机",
    ),
    Text(
        "run it on such a machine with --host, or here with --device-target CPU",
        "可用 --host 在相应的机器上运行，或用 --device-target CPU 在本机运行",
    ): Text(
        "name such a machine in the setting `msls.host`, or set `msls.deviceTarget` to CPU",
        "可在设置 `msls.host` 中指定相应的机器，或将 `msls.deviceTarget` 设为 CPU",
    ),
    Text(
        "with --device-id, or run it with --device-target CPU",
        "可用 --device-id 选择空闲的卡，或用 --device-target CPU 运行",
    ): Text(
        "in the setting `msls.deviceId`, or set `msls.deviceTarget` to CPU",
        "可在设置 `msls.deviceId` 中选择空闲的卡，或将 `msls.deviceTarget` 设为 CPU",
    ),
    Text(
        "with --remote-python, or use --device-target CPU",
        "可用 --remote-python 指定该主机上支持它的 Python，或使用 --device-target CPU",
    ): Text(
        "in the setting `msls.remotePython`, or set `msls.deviceTarget` to CPU",
        "可在设置 `msls.remotePython` 中指定该主机上支持它的 Python，"
        "或将 `msls.deviceTarget` 设为 CPU",
    ),
    Text(
        "load CANN on the host with --remote-setup 'source {script}'",
        "请用 --remote-setup 'source {script}' 在主机上加载 CANN",
    ): Text(
        "set `msls.remoteSetup` to `source {script}`, which loads CANN on the host",
        "请将 `msls.remoteSetup` 设为 `source {script}`，以在主机上加载 CANN",
    ),
    Text("before msls, to load CANN", "加载 CANN，再启动 msls"): Text(
        "before you start the editor, to load CANN", "加载 CANN，再启动编辑器"
    ),
    Text(
        "give them after `--`, or in the setting `script-arguments`",
        "请在 `--` 之后或在 `script-arguments` 设置中给出",
    ): Text(
        "give them in the setting `msls.scriptArguments`", "请在设置 `msls.scriptArguments` 中给出"
    ),
    Text("; --allow-unprotected runs it anyway", "；可用 --allow-unprotected 仍然运行"): Text(
        "", ""
    ),
    Text("; --format json lists them", "；详见 --format json"): Text("", ""),
    Text("give each with --input, as in", "请用 --input 逐个给出，如"): Text(
        "verify it again and enter them, as in", "请再次验证并输入，如"
    ),
    Text(", and --input sets them", "，可用 --input 指定"): Text(
        "; a call of the Cell in the code sets them", "，可在代码中调用该 Cell 来指定"
    ),
    Text("give them as in `{file}::{name}(8, 4)`", "请按 `{file}::{name}(8, 4)` 的形式给出"): Text(
        "verify it again and enter them, as in `{name}(8, 4)`",
        "请再次验证并输入，如 `{name}(8, 4)`",
    ),
    Text("Check one with `{file}::NAME`", "可用 `{file}::NAME` 检查某个 Cell"): Text(
        "Click “Verify on MindSpore” above one", "可点击 Cell 上方的“在 MindSpore 上验证”"
    ),
    Text("--input needs a Cell: FILE::NAME", "--input 需要指定 Cell：FILE::NAME"): Text(
        "`inputs` are for a Cell: give its `name`", "`inputs` 只适用于 Cell：请给出其 `name`"
    ),
    Text("--steps and `-- ARGUMENT...`", "--steps 和 `-- ARGUMENT...`"): Text(
        "`steps` and `arguments`", "`steps` 和 `arguments`"
    ),
    Text(
        "name one with --host, or in the setting `host`", "请用 --host 或设置项 `host` 指定"
    ): Text("name one in the setting `msls.host`", "请在设置 `msls.host` 中指定"),
    Text("right Python with --remote-python", "请用 --remote-python 指定正确的 Python"): Text(
        "right Python in the setting `msls.remotePython`",
        "请在设置 `msls.remotePython` 中指定正确的 Python",
    ),
    Text("--read-host takes the host's", "可用 --read-host 改用"): Text(
        "“Read the Release and API of the Host” takes the host's",
        "可用“读取主机上的版本和 API”改用",
    ),
    Text("--write-baseline records one", "可用 --write-baseline 生成"): Text(
        "record one in a terminal with `msls --check --write-baseline FILE`",
        "可在终端中用 `msls --check --write-baseline FILE` 生成",
    ),
    Text("`msls --shapes`", "`msls --shapes`"): Text("“Show shapes”", "“查看形状”"),
    Text("`msls --check`", "`msls --check`"): Text(
        "“Check the Whole Workspace”", "“检查整个工作区”"
    ),
    Text("`msls --verify`", "`msls --verify`"): Text("“Verify This File”", "“验证当前文件”"),
}
_SETTING = re.compile(r"`msls\.[a-z][A-Za-z]+`")


@cache
def _replacements(language: str) -> list[tuple[re.Pattern[str], str]]:
    def pattern(phrase: str) -> re.Pattern[str]:
        return re.compile(re.sub(r"\\{(\w+)\\}", r"(?P<\1>[^`'\\n]+)", re.escape(phrase)))

    return [
        (pattern(terminal.render(language)), editor.render(language))
        for terminal, editor in PHRASES.items()
    ]


def in_editor(text: Text | str, language: str) -> str:
    """A `str` is already in that language."""
    message = text if isinstance(text, str) else text.render(language)
    for pattern, wording in _replacements(language):
        for found in list(pattern.finditer(message)):
            message = message.replace(found[0], wording.format(**found.groupdict()))
    return message


def for_editor(text: Text) -> Text:
    return Text(*(in_editor(text, language) for language in LANGUAGES))


def names_a_setting(text: Text) -> bool:
    return _SETTING.search(in_editor(text, "en")) is not None

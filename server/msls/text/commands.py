"""The commands that the explanation of a log may name, as an editor calls them."""

from __future__ import annotations

from msls.text.language import Text, advice

COMMANDS = {
    "`msls --check`": Text("“Check the Whole Workspace”", "“检查整个工作区”"),
    "`msls --shapes`": Text("“Show shapes”", "“查看形状”"),
    "`msls --verify`": Text("“Verify This File”", "“验证当前文件”"),
}


def naming_commands(text: Text) -> Text:
    en, zh = text
    for command, title in COMMANDS.items():
        en, zh = en.replace(command, title.en), zh.replace(command, title.zh)
    return advice(terminal=text, editor=Text(en, zh))

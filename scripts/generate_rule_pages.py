"""Writes docs/rules.md and docs/rules.zh-CN.md from the rules' own pages.

python scripts/generate_rule_pages.py
"""

from __future__ import annotations

from pathlib import Path

from msls.rules import all_rules
from msls.rules.rule import EXAMPLE_IMPORTS
from msls.text.language import Text

DOCS = Path(__file__).resolve().parent.parent / "docs"
PAGES = {"en": DOCS / "rules.md", "zh-CN": DOCS / "rules.zh-CN.md"}

_NOTICE = "<!-- Generated from the rules' docstrings by scripts/generate_rule_pages.py. -->"
_INTRODUCTION = Text(
    """# Rules

[简体中文](rules.zh-CN.md)

`msls --explain CODE` prints the page of one rule. The severity of a finding depends on the release,
the mode and the device; see [settings](settings.md#severity).
Each example stands below these lines:

```python
{imports}```

| Code | Name | What it finds |
|---|---|---|""",
    """# 规则

[English](rules.md)

`msls --explain CODE --language zh-CN` 可显示单条规则的说明。问题的严重程度取决于版本、模式和设备，
见[设置](settings.md#severity)。每个示例之前都有以下几行：

```python
{imports}```

| 编号 | 名称 | 检查内容 |
|---|---|---|""",
).format(imports=EXAMPLE_IMPORTS)


def page(language: str) -> str:
    rules = all_rules().values()
    rows = [
        f"| [{rule.code}](#{rule.code.lower()}-{rule.name}) | {rule.name} | {summary} |"
        for rule in rules
        for summary in [rule.summary(language).replace("|", "\\|")]
    ]
    sections = [rule.page(language, level=2) for rule in rules]
    return "\n".join([_NOTICE, "", _INTRODUCTION.render(language), *rows, "", *sections])


def main() -> None:
    for language, path in PAGES.items():
        path.write_bytes(page(language).encode("utf-8"))


if __name__ == "__main__":
    main()

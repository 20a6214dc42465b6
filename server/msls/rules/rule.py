"""A rule: its code, its page and its checks."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, Any, TypeVar, Union

from msls.text.language import Text

if TYPE_CHECKING:
    from msls.knowledge.api import Api
    from msls.rules.report import Report
    from msls.values.fact import Fact

SomeFact = TypeVar("SomeFact", bound="Fact")
# Canonical names, or a test of a name in a release. Its answer is remembered.
Subject = Union[Collection[str], Callable[[str, "Api"], object]]

# Every example on a rule's page runs with these lines above it.
EXAMPLE_IMPORTS = (
    "import mindspore as ms\nimport numpy as np\nfrom mindspore import Tensor, nn, ops\n"
)

_SECTION = re.compile(r"^(Bad|Good|Fix):[ \n]", re.MULTILINE)
_HEADINGS = {
    "Bad": Text("Bad", "错误示例"),
    "Good": Text("Good", "正确示例"),
    "Fix": Text("Fix", "修复"),
}


class Rule:
    """`english` is the rule module's docstring: a summary line, an explanation, then the sections
    `Bad:`, `Good:` and `Fix:`. `chinese` has the same parts but for the two examples.

    What an error is about gives Unknown, unless its `result_stands`: any repair leaves it the same.
    """

    def __init__(
        self, code: str, name: str, english: str | None, chinese: str, result_stands: bool = False
    ) -> None:
        self.result_stands = result_stands
        self.code = code
        self.name = name
        self._parts = {"en": _split(english or ""), "zh-CN": _split(chinese)}
        self.checks: list[tuple[type[Fact], Subject | None, Callable[[Any, Report], None]]] = []

    def on(
        self, kind: type[SomeFact], about: Subject | None = None
    ) -> Callable[[Callable[[SomeFact, Report], None]], Callable[[SomeFact, Report], None]]:
        """`about` picks the calls of MindSpore that the check sees; most checks need very few."""

        def register(
            check: Callable[[SomeFact, Report], None],
        ) -> Callable[[SomeFact, Report], None]:
            self.checks.append((kind, about, check))
            return check

        return register

    def summary(self, language: str) -> str:
        return self._parts[language][""].partition("\n")[0]

    def example(self, section: str) -> str | None:
        """The code under `Bad` or `Good`, without `EXAMPLE_IMPORTS`."""
        indented = self._parts["en"].get(section)
        return indented and re.sub(r"(?m)^ {4}", "", indented) + "\n"

    def page(self, language: str, level: int = 1) -> str:
        """The rule's page in Markdown, with its title at heading `level`."""
        parts = self._parts[language]
        blocks = [f"{'#' * level} {self.code} {self.name}", parts[""]]
        for section, heading in _HEADINGS.items():
            code = self.example(section) if section != "Fix" else None
            if body := f"```python\n{code}```" if code else parts.get(section):
                blocks += [f"{'#' * (level + 1)} {heading.render(language)}", body]
        return "\n\n".join(blocks) + "\n"


def _split(page: str) -> dict[str, str]:
    introduction, *rest = _SECTION.split(page)
    parts = {"": introduction, **dict(zip(rest[::2], rest[1::2]))}
    return {name: text.strip("\n") for name, text in parts.items()}

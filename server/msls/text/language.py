"""Text that exists in English and in Simplified Chinese."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

LANGUAGES = ("en", "zh-CN")


class Text(NamedTuple):
    en: str
    zh: str

    def render(self, language: str) -> str:
        return self.zh if language == "zh-CN" else self.en

    def format(self, **fields: object) -> Text:
        """Fill `{name}` fields; a field that is itself a Text gives its matching language."""
        en = {name: f.en if isinstance(f, Text) else f for name, f in fields.items()}
        zh = {name: f.zh if isinstance(f, Text) else f for name, f in fields.items()}
        return Text(self.en.format(**en), self.zh.format(**zh))


def joined(parts: Iterable[Text], separator: Text) -> Text:
    listed = list(parts)
    return Text(separator.en.join(p.en for p in listed), separator.zh.join(p.zh for p in listed))


def counted(number: int, noun: Text) -> Text:
    """A number with its noun, which must have a regular English plural."""
    return Text(f"{number} {noun.en}{'' if number == 1 else 's'}", f"{number} 个{noun.zh}")


def language_of_locale(locale: str) -> str:
    return "zh-CN" if locale.lower().startswith("zh") else "en"


class UserError(Exception):
    """Bad input that stops the job, with a message that names the cause."""

    def __init__(self, text: Text) -> None:
        super().__init__(text)
        self.text = text

    def __str__(self) -> str:
        return self.text.en

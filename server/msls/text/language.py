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
        text = Text(self.en.format(**en), self.zh.format(**zh))
        if not any(isinstance(each, _Advice) for each in (self, *fields.values())):
            return text
        others = {name: f.for_editor if isinstance(f, Text) else f for name, f in fields.items()}
        return advice(terminal=text, editor=self.for_editor.format(**others))

    @property
    def capitalised(self) -> Text:
        return Text(self.en[:1].upper() + self.en[1:], self.zh)

    @property
    def for_editor(self) -> Text:
        return self

    def ending(self, *, terminal: Text, editor: Text) -> Text:
        """This text, and then `advice`."""
        return joined((self, advice(terminal=terminal, editor=editor)), Text("", ""))


class _Advice(Text):
    editor: Text

    @property
    def for_editor(self) -> Text:
        return self.editor


def advice(*, terminal: Text, editor: Text) -> Text:
    """An editor has settings and lenses where a terminal has options.

    It reads as `terminal`, and `for_editor` gives the other, also of a text that it is put into.
    """
    text = _Advice(*terminal)
    text.editor = editor
    return text


def joined(parts: Iterable[Text], separator: Text) -> Text:
    listed = list(parts)
    text = Text(separator.en.join(p.en for p in listed), separator.zh.join(p.zh for p in listed))
    if not any(isinstance(each, _Advice) for each in listed):
        return text
    return advice(terminal=text, editor=joined((each.for_editor for each in listed), separator))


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

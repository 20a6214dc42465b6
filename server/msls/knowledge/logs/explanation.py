"""What a message means: the kinds of message that are known, and what is read from one."""

from __future__ import annotations

from enum import Flag, auto
from typing import NamedTuple

from msls.text.language import Text


class Topic(Flag):
    """What a message is about. The faults that can be behind it are of the same topic."""

    NONE = 0
    # The Python type of a value, as against a tensor's dtype.
    TYPE = auto()
    VALUE = auto()
    SHAPE = auto()
    DTYPE = auto()
    ARGUMENTS = auto()
    NAME = auto()
    PIPELINE = auto()
    CHECKPOINT = auto()
    COMPILING = auto()
    GRADIENT = auto()
    ANY_FAULT = (
        TYPE
        | VALUE
        | SHAPE
        | DTYPE
        | ARGUMENTS
        | NAME
        | PIPELINE
        | CHECKPOINT
        | COMPILING
        | GRADIENT
    )
    # The machine, its memory and its files: nothing that a finding could be behind.
    SURROUNDINGS = auto()


class Explanation(NamedTuple):
    """`pattern` is searched for in the message, with its white space collapsed.

    Its named groups fill the fields of the texts. Where the message alone does not prove the
    meaning, `needs` is a pattern that the traceback or the user's failing statement must show.
    A `generic` one is given only if nothing more specific matches. A `harmless` one is no error.
    """

    pattern: str
    rule: str | None
    meaning: Text
    repair: Text
    topic: Topic = Topic.NONE
    needs: str = ""
    # For a message that does not name the operator which gives it.
    operator: str = ""
    generic: bool = False
    harmless: bool = False


class Reading(NamedTuple):
    """What one message proves.

    `operator`, `parameter` and `name` are what it names: the refusing call, the refused argument,
    and a word of the user's code. `got` has the values that it names as refused.
    """

    meaning: Text
    repair: Text
    rule: str | None = None
    topic: Topic = Topic.NONE
    operator: str = ""
    parameter: str = ""
    name: str = ""
    got: str = ""

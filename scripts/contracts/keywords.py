"""Finds the keywords that a callable takes behind its `**kwargs`."""

from __future__ import annotations

import inspect
import re
import traceback
from pathlib import Path
from typing import Any

import mindspore
from evidence import NO_SUCH_STRING
from seeds import resolve
from trial import Trial


def _has_kwargs(name: str) -> bool:
    try:
        parameters = inspect.signature(resolve(name)).parameters.values()
    except (TypeError, ValueError):
        return False
    return any(each.kind is each.VAR_KEYWORD for each in parameters)


def _words_near(error: BaseException) -> set[str]:
    """Any keyword that is taken is named in some file on the way to the refusal of another."""
    package = Path(mindspore.__file__).parent
    files = {Path(frame.f_code.co_filename) for frame, _ in traceback.walk_tb(error.__traceback__)}
    texts = [path.read_text("utf-8") for path in files if package in path.parents]
    return set(re.findall(r"\b[a-z][a-z0-9_]{1,40}\b", " ".join(texts)))


def hidden_keywords(trial: Trial) -> dict[str, Any] | None:
    """A word is a keyword unless it is refused as the nonsense one is."""
    subject = trial.subject
    if subject.first.form or not _has_kwargs(subject.name):
        return None
    failure = trial.run({NO_SUCH_STRING: 1}, "keyword")
    if not failure or NO_SUCH_STRING not in failure.message or failure.is_late:
        return None
    words = _words_near(subject.last_error)
    if not words:
        return None
    words |= set(getattr(mindspore.context.ms_ctx_param, "__members__", ())) | set(subject.values)
    taken, whole = [], failure.message
    # A context would let its own methods be overwritten.
    for word in sorted(each for each in words if not each.startswith(("get_", "set_"))):
        other = trial.run({word: 1}, f"keyword {word}")
        if not other or other.message[:150] != whole.replace(NO_SUCH_STRING, word)[:150]:
            taken.append(word)
    return {"taken": taken, "failure": failure}

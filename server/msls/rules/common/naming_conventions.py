"""What an identifier suggests by custom, where neither values nor their flow can tell.

A backward function gets its arguments by position, so only their names show what its author took
them for. These may support a warning or shape a fix, and never establish an error.
"""

from __future__ import annotations

import re

_UPSTREAM = re.compile(
    r"(?i)_?(?:(?:d|g|grad)_?(?:out|output)s?|(?:out|output)_?grads?|d[yz]|grads?)"
)
_RESULT = re.compile(r"(?i)_?(?:out|output|result)s?")
_BACKWARD_WORD = re.compile(r"(?i)(?:^|_)(?:backward|bprop|bwd|grad|gradient)(?=_|$)")
_FORWARD_WORD = re.compile(r"(?i)(?:^|_)(?:forward|fwd|func|fn|op|kernel)(?=_|$)")
_EVALUATION = re.compile(
    r"(?i)(?:^|_)(?:eval\w*|val|valid\w*|test|testing|predict\w*|infer\w*|accuracy)(?=_|$)"
)
_CLASS_COUNT = re.compile(r"(?i)(?:num|n)_?class(?:es)?|class(?:es)?_?num")
_CLASS_NAMES = re.compile(r"(?i)(?:(coco|voc)_)?(?:classes|class_names|labels|label_names)")
_IMAGENET = re.compile(
    r"(?i)(?:^|/)(?:imagenet(?:[-_]?(?:1k|2012|original))?|ilsvrc(?:20)?12)(?:[/_]+(?:train|val))?/*$"
)


def names_upstream_gradient(name: str) -> bool:
    return bool(_UPSTREAM.fullmatch(name))


def names_forward_result(name: str) -> bool:
    return bool(_RESULT.fullmatch(name))


def names_autograd_context(name: str) -> bool:
    return name in ("ctx", "context")


def names_backward_of(name: str, forward: str) -> bool:
    return bool(_BACKWARD_WORD.search(name)) and _stem(name) == _stem(forward)


def _stem(name: str) -> str:
    return _FORWARD_WORD.sub("", _BACKWARD_WORD.sub("", name)).replace("_", "").lower()


def names_keep_rate(name: str) -> bool:
    return "keep" in name.lower()


def names_evaluation(name: str) -> bool:
    return bool(_EVALUATION.search(name))


def names_class_count(name: str) -> bool:
    return bool(_CLASS_COUNT.fullmatch(name))


def names_classes_of(name: str, data_set: str) -> bool:
    """`coco_classes` does not, if the configuration picks another data set."""
    match = _CLASS_NAMES.fullmatch(name)
    return bool(match and (not data_set or (match[1] or "").lower() in data_set.lower()))


def names_imagenet(folder: str) -> bool:
    return bool(_IMAGENET.search(folder.replace("\\", "/")))

"""What a docstring allows. It only vetoes clauses and suggests strings: it proves nothing."""

from __future__ import annotations

import re
from functools import cache

import mindspore

_WORDS = {
    "None": "none",
    "bool": "bool|scalar",
    "int": r"\bint|number|scalar|numeric",
    "float": "float|number|scalar|numeric",
    "str": r"\bstr",
    "tuple": "tuple|sequence|iterable|array_like",
    "list": "list|sequence|iterable|array_like",
    "dict": "dict",
    "Tensor": "tensor|array_like",
    "Parameter": "tensor|parameter|array_like",
    "ndarray": "ndarray|numpy|array_like|iterable",
    "dtype": "dtype|mstype",
    "numpy.dtype": "numpy|np\\.",
    "Cell": "cell|callable|function",
    "class": "class(?!:)|callable|function|type",
}
_USUAL = """
none mean sum add mul multiply prod max min amax amin update div batchmean valid same pad
full calculated constant reflect symmetric replicate circular edge wrap border reflection zeros
nearest nearest-exact linear bilinear trilinear bicubic cubic area floor trunc ceil round tanh relu
gelu sigmoid left right both ij xy fro nuc inf backward forward ortho reduced complete r raw lower
upper L U NCHW NHWC NCDHW NDHWC NCL NLC NC ND fan_in fan_out fan_avg half_pixel align_corners
asymmetric float16 float32 float64 int32 int64 uint8 bool C F A K clip raise auto CPU GPU Ascend"""
_ENTRY = re.compile(r"^( *)(?:- )?\**(\w+)\** ?\((.*?)\) ?(?::|-)", re.MULTILINE)


def entries(docstring: str) -> list[tuple[str, str, str]]:
    """The name, the types and the description of each parameter."""
    text = re.split(r"\n *Examples?:", docstring)[0] + "".join(docstring.split(".. method::")[1:])
    found = list(_ENTRY.finditer(text))
    ends = [each.start() for each in found[1:]] + [len(text)]
    return [
        (each[2], each[3], re.split(r"\n *(?:Returns|Raises|Outputs):", text[each.end() : end])[0])
        for each, end in zip(found, ends)
    ]


def input_names(docstring: str) -> list[str]:
    inputs = re.split(r"\n *Outputs:", docstring.partition("Inputs:")[2])[0]
    return [name for name, _, _ in entries(inputs)]


def kinds_in(types: str) -> set[str]:
    """`tuple[int]` allows a tuple, but no int."""
    outer = re.sub(r"(?i)(tuple|list|sequence|tensor) ?[\[(][^\])]*[\])]", r"\1", types).lower()
    return {kind for kind, words in _WORDS.items() if re.search(words, outer)}


def quoted_words(text: str) -> list[str]:
    return list(dict.fromkeys(re.findall(r"""(?<=['"`])[A-Za-z][\w-]{0,24}(?=['"`])""", text)))


@cache
def usual_words() -> list[str]:
    """To try where a refusal does not list what is allowed, and the docstring may not either."""
    initializers = getattr(mindspore.common.initializer, "_INITIALIZER_ALIAS", ())
    return [*sorted(initializers), *_USUAL.split()]

"""True signatures, also where `inspect` shows `(*args, **kwargs)` or nothing."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable
from typing import Any

import mindspore

from msls.knowledge.api.source.definitions import written_parameters
from msls.knowledge.api.symbols import default_text
from msls.syntax import tree
from msls.syntax.parser import ParsedModule

# More arguments than any overload takes make a C++ function list them all.
_TOO_MANY = [object()] * 24
_LISTED = re.compile(r'^"?[\w.]+\((.*)\)"?$', re.MULTILINE)
_DOCUMENTED = re.compile(r"(?:\A\s*|\.\. (?:method|function):: )[\w.]+\((.*?)\)(?: ->.*)?$", re.M)
_REFUSED_KEYWORD = re.compile("keyword|missing|multiple values|takes")


def unwrapped(function: Any) -> Any:
    """Some decorators keep the real function only in their closure."""
    function = inspect.unwrap(function)
    while inspect.isfunction(function) and function.__code__.co_flags & inspect.CO_VARARGS:
        cells = [cell.cell_contents for cell in function.__closure__ or ()]
        inner = [content for content in cells if inspect.isfunction(content)]
        if len(inner) != 1:
            break
        function = inspect.unwrap(inner[0])
    return function


def _default(value: object) -> str:
    is_dtype = isinstance(value, mindspore.dtype.Type)
    return "dtype:" + str(value).lower() if is_dtype else default_text(value)


def python_signature(function: Any, is_method: bool) -> list[str] | None:
    function = unwrapped(function)
    if not inspect.isfunction(function):
        return None
    listed: list[str] = []
    for parameter in inspect.signature(function).parameters.values():
        if parameter.kind is parameter.KEYWORD_ONLY and not any(p[0] == "*" for p in listed):
            listed.append("*")
        star = {parameter.VAR_POSITIONAL: "*", parameter.VAR_KEYWORD: "**"}.get(parameter.kind, "")
        has_default = parameter.default is not parameter.empty
        listed.append(star + parameter.name + ("=" + _default(parameter.default)) * has_default)
    return listed[1:] if is_method and listed and listed[0][0] != "*" else listed


def _complaint(function: Callable[..., object], *arguments: object, **keywords: object) -> str:
    try:
        function(*arguments, **keywords)
    except Exception as error:
        return str(error)
    return ""


def _documented(function: Any) -> list[list[str]]:
    overloads = []
    for parameters in _DOCUMENTED.findall(function.__doc__ or ""):
        definition = tree.loaded(ParsedModule(f"def f({parameters}): pass").body[0])
        if isinstance(definition, tree.FunctionDef):
            overloads.append(written_parameters(definition.parameters))
    return overloads


def _names(overload: list[str]) -> list[str]:
    return [text.partition("=")[0].lstrip("*") for text in overload if text != "*"]


def native_overloads(function: Callable[..., object]) -> list[list[str]]:
    """Those that the function itself lists, with the documented defaults where they agree."""
    documented = _documented(function)
    listing = _complaint(function, *_TOO_MANY).partition("The valid calling should be")[2]
    overloads: list[list[str]] = []
    for parameters in _LISTED.findall(listing):
        plain = re.sub(r"=?<[^>]*>", "", parameters)
        listed = [text.strip() for text in plain.split(",") if text.strip()]
        overload = next((each for each in documented if _names(each) == _names(listed)), listed)
        if overload not in overloads:
            overloads.append(overload)
    if overloads or len(documented) != 1:
        return overloads
    # With one overload it lists nothing, so the documented one is tried on it.
    names = _names(documented[0])
    takes_all = names and not _REFUSED_KEYWORD.search(
        _complaint(function, **dict.fromkeys(names, object()))
    )
    takes_no_more = re.search(rf"takes {len(names)} pos", _complaint(function, *_TOO_MANY))
    return documented if takes_all and takes_no_more else []


def context_keywords() -> list[str]:
    """`set_context` looks each key up in several places, and names a few in its own code."""
    module = mindspore.context
    context = module._context()
    keys = {*context.setters, *dir(context), *module.ms_ctx_param.__members__}
    code = inspect.getsource(module.set_context).rpartition('"""')[2]
    for comparison in re.findall(r"if key (?:in|==) ([^:]*):", code):
        keys.update(re.findall(r"""["'](\w+)["']""", comparison))
    for key, devices in re.findall(r"'(\w+)': (\[.*\])", inspect.getsource(module)):
        keys.update([key] if re.search("Ascend|GPU|CPU", devices) else [])
    return ["*", *(f"{key}=..." for key in sorted(keys) if not key.startswith("_"))]

"""The names in the checkpoint are not the network's, so its weights stay random.

MindSpore only logs this. A Cell that is put into another gets a prefix, and loading may drop a
prefix from the checkpoint's names, but never adds one. A layer that was renamed, or weights under
PyTorch's names, are left out in the same way.

Bad:

    saved = nn.Dense(3, 2)
    ms.save_checkpoint(saved, "dense.ckpt")
    net = nn.SequentialCell(nn.Dense(3, 2))
    ms.load_param_into_net(net, ms.load_checkpoint("dense.ckpt"))
    assert (net[0].weight == saved.weight).all()

Good:

    saved = nn.Dense(3, 2)
    ms.save_checkpoint(saved, "dense.ckpt")
    net = nn.SequentialCell(nn.Dense(3, 2))
    weights = ms.load_checkpoint("dense.ckpt")
    ms.load_param_into_net(net, {"0." + name: value for name, value in weights.items()})
    assert (net[0].weight == saved.weight).all()

Fix: Gives the names the prefix that matches. It is unsafe.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping

from msls.fixes.fix import Fix, surround
from msls.interpreter.facts.checkpoints import NothingGiven, WeightsLoaded
from msls.knowledge.checkpoints import PYTORCH_NAMES
from msls.rules.checkpoint._shared import some, source_of, tell
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.syntax import tree
from msls.text.language import Text
from msls.values.dimensions import Shape
from msls.values.tensors import Tensor

RULE = Rule(
    "MS873",
    "weights-not-loaded",
    __doc__,
    """checkpoint 中的名称与网络不符，因此网络的权重仍是随机值。

MindSpore 对此只打印日志。Cell 被放入另一个 Cell 后，参数名会加上前缀；
加载时可能去掉 checkpoint 中名称的前缀，但从不添加前缀。
改过名的层，或沿用 PyTorch 名称的权重，同样不会被加载。

Fix: 给名称加上能匹配的前缀。这是不安全的修复。
""",
)

NOTHING = Text(
    "nothing is loaded: the network has `{name}`, and {source} has `{key}`",
    "没有加载任何权重：网络中是 `{name}`，而{source}中是 `{key}`",
)
EMPTY = Text(
    "nothing is loaded, as the dict is empty; `{file}` has {names}",
    "字典为空，没有加载任何权重；`{file}` 中有 {names}",
)
PARTLY = Text(
    "{names} will not be loaded, as {source} has them under other names, such as `{key}`",
    "{names} 不会被加载，因为它们在{source}中使用别的名称，例如 `{key}`",
)
WOULD_MATCH = Text(
    "{message}; {count} would match if you {change}", "{message}；{change}后可匹配 {count} 个"
)
ADD = Text("add the prefix `{new}`", "添加前缀 `{new}`")
DROP = Text("drop the prefix `{old}`", "去掉前缀 `{old}`")
REPLACE = Text("replace the prefix `{old}` with `{new}`", "把前缀 `{old}` 换成 `{new}`")

_Shapes = Mapping[str, Shape]
# The first few names are enough to propose prefixes.
_PROPOSERS = 8


def _splits(name: str) -> list[tuple[str, str]]:
    """As a prefix, which is empty or ends in a dot, and the rest."""
    cuts = [0, *(place + 1 for place, letter in enumerate(name) if letter == ".")]
    return [(name[:cut], name[cut:]) for cut in cuts]


def _renamed(own: _Shapes, given: _Shapes, old: str, new: str) -> dict[str, str]:
    """The key for each name that would match, with an equal shape."""
    names = {new + key.removeprefix(old): key for key in given if key.startswith(old)}
    return {name: key for name, key in names.items() if name in own and own[name] == given[key]}


def _best_prefixes(own: _Shapes, given: _Shapes) -> tuple[str, str, dict[str, str]]:
    by_rest: dict[str, list[str]] = {}
    for name in own:
        for prefix, rest in _splits(name):
            by_rest.setdefault(rest, []).append(prefix)
    proposals = Counter(
        (old, new)
        for key in list(given)[:_PROPOSERS]
        for old, rest in _splits(key)
        for new in by_rest.get(rest, ())
        if own[new + rest] == given[key]
    )
    tried = [(*pair, _renamed(own, given, *pair)) for pair, _ in proposals.most_common(_PROPOSERS)]
    return max(tried, key=lambda each: len(each[2]), default=("", "", {}))


def _change(old: str, new: str) -> Text:
    return (REPLACE if old and new else ADD if new else DROP).format(old=old, new=new)


def _fix(fact: WeightsLoaded, old: str, new: str) -> Fix | None:
    # They are written into the code, and come from a file.
    is_plain = all(letter.isalnum() or letter in "._-" for letter in old + new)
    if fact.given is None or not is_plain:
        return None
    key = f'name.replace("{old}", "{new}", 1)' if old else f'"{new}" + name'
    if "'" in fact.given.text and '"' not in fact.given.text:
        key = key.replace('"', "'")
    is_primary = isinstance(fact.given.node, (tree.Name, tree.Attribute, tree.Subscript, tree.Call))
    opening, closing = ("", "") if is_primary else ("(", ")")
    before = f"{{{key}: value for name, value in {opening}"
    return Fix(_change(old, new), surround(fact.given, before, f"{closing}.items()}}"))


def _is_same_weight(name: str, key: str) -> bool:
    own, other = name.rpartition(".")[2], key.rpartition(".")[2]
    return own == other or own in PYTORCH_NAMES.get(other, ())


@RULE.on(WeightsLoaded)
def check(fact: WeightsLoaded, report: Report) -> None:
    parameters = fact.network.items
    own = {p.name: p.shape for p in parameters if p.name and p.name not in fact.keys}
    used = set(fact.keys.values())
    given = {k: w.shape for k, w in fact.weights.items() if isinstance(w, Tensor) and k not in used}
    if not (fact.are_all_known and own and given):
        return
    is_whole = fact.network.is_complete and all(parameter.name for parameter in parameters)
    if not fact.keys:
        _check_none_loaded(fact, report, own, given, is_whole)
    elif is_whole:
        _check_some_loaded(fact, report, own, given)


@RULE.on(NothingGiven)
def check_empty(fact: NothingGiven, report: Report) -> None:
    message = EMPTY.format(file=fact.file.name, names=some(list(fact.file.entries)))
    tell(report, Severity.WARNING, fact.call.site, fact.file, message)


def _check_none_loaded(
    fact: WeightsLoaded, report: Report, own: _Shapes, given: _Shapes, is_whole: bool
) -> None:
    old, new, matches = _best_prefixes(own, given)
    is_convincing = 2 * len(matches) > min(len(own), len(given))
    # A part of the network that was not seen may be the one that is loaded.
    if not is_whole and 2 * len(matches) <= len(given):
        return
    name, key = next(iter(matches.items() if is_convincing else zip(own, given)))
    message, fix = NOTHING.format(name=name, key=key, source=source_of(fact.file)), None
    if is_convincing:
        message = WOULD_MATCH.format(message=message, count=len(matches), change=_change(old, new))
        fix = _fix(fact, old, new)
    tell(report, Severity.WARNING, fact.call.site, fact.file, message, fixes=[fix])


def _check_some_loaded(fact: WeightsLoaded, report: Report, own: _Shapes, given: _Shapes) -> None:
    """A new head is left out on purpose, but then the checkpoint has no weights that fit it."""
    # An optimizer saves its state under the names of the weights, each with a prefix.
    loaded = tuple(f".{key}" for key in fact.keys.values())
    states = {key.removesuffix(end) + "." for key in given for end in loaded if key.endswith(end)}
    spare = [key for key in given if not key.startswith(tuple(states))]
    pairs = {}
    for name, shape in own.items():
        fitting = (key for key in spare if given[key] == shape and _is_same_weight(name, key))
        if shape is None or (key := next(fitting, None)) is None:
            return
        spare.remove(key)
        pairs[name] = key
    key = next(iter(pairs.values()))
    message = PARTLY.format(names=some(list(pairs)), key=key, source=source_of(fact.file))
    tell(report, Severity.WARNING, fact.call.site, fact.file, message)

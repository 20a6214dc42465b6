"""The result of loading is taken for something that it is not.

`load_checkpoint` returns a dict, and changes a network only if it is given one.
`load_param_into_net` changes the network in place, and returns a pair of lists: the names that are
missing from the checkpoint, and those that are not used. A pair is always true. `load` returns a
graph, which runs only in an `nn.GraphCell`.

Bad:

    net = nn.Dense(3, 2)
    ms.save_checkpoint(net, "net.ckpt")
    missing = ms.load_param_into_net(net, ms.load_checkpoint("net.ckpt"))
    assert not missing

Good:

    net = nn.Dense(3, 2)
    ms.save_checkpoint(net, "net.ckpt")
    missing, _ = ms.load_param_into_net(net, ms.load_checkpoint("net.ckpt"))
    assert not missing

Fix: Unpacks the pair. It is unsafe.
"""

from __future__ import annotations

from msls.fixes.fix import Fix, surround
from msls.fixes.statements import scope_at
from msls.interpreter.facts.api import BuiltinCalled
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.syntax import tree
from msls.syntax.bindings import ScopeIndex
from msls.text.language import Text
from msls.values.base import Site
from msls.values.plain import is_none

RULE = Rule(
    "MS878",
    "load-result",
    __doc__,
    """加载操作的返回值被误当作别的东西。

`load_checkpoint` 返回字典，只有传入网络时才会改变网络。`load_param_into_net` 原地修改网络，
并返回两个列表：checkpoint 中缺少的名称，以及未被使用的名称。这样的二元组恒为真。
`load` 返回计算图，只能放在 `nn.GraphCell` 中运行。

Fix: 解包该二元组。这是不安全的修复。
""",
)

DROPPED = Text(
    "the weights are read and dropped; pass `net=`, or give them to `load_param_into_net`",
    "权重被读取后即被丢弃；请传入 `net=`，或把它们交给 `load_param_into_net`",
)
NO_NETWORK = Text(
    "`{api}` returns {result}, which is used here as a network",
    "`{api}` 返回的是{result}，此处却被当作网络使用",
)
ALWAYS_TRUE = Text(
    "`load_param_into_net` returns a pair of lists, so `{name}` is never empty",
    "`load_param_into_net` 返回两个列表组成的二元组，因此 `{name}` 永远不为空",
)
USED = Text("it is used here", "在此处使用")
UNPACK = Text("unpack the pair", "解包该二元组")
_RESULTS = {
    "mindspore.load_checkpoint": Text("a dict", "字典"),
    "mindspore.load_param_into_net": Text("a pair of lists", "两个列表组成的二元组"),
    "mindspore.load": Text("a graph for `nn.GraphCell`", "供 `nn.GraphCell` 使用的计算图"),
}
_OF_A_CELL = ("set_train", "trainable_params", "get_parameters", "parameters_dict", "to_float")


def _is_used_as_network(scope: ScopeIndex, use: tree.Node) -> bool:
    parent = scope.parent_of(use)
    return scope.is_called(use) or (
        isinstance(parent, tree.Attribute) and parent.name in _OF_A_CELL
    )


def _is_tested(scope: ScopeIndex, use: tree.Node) -> bool:
    """For its truth or its length."""
    parent = scope.parent_of(use)
    if isinstance(parent, tree.Argument) and isinstance(call := scope.parent_of(parent), tree.Call):
        return tree.dotted_name(call.function) == "len"
    if isinstance(parent, tree.Unary):
        return parent.operator == "not"
    return isinstance(parent, (tree.If, tree.Assert, tree.Conditional)) and parent.test is use


@RULE.on(BuiltinCalled, _RESULTS)
def check(fact: BuiltinCalled, report: Report) -> None:
    site, api = fact.call.site, fact.name.rpartition(".")[2]
    if not fact.call.is_written:
        return
    scope = scope_at(site)
    parent = scope.parent_of(site.node)
    network = fact.call.get(1, "net")
    if api == "load_checkpoint" and isinstance(parent, tree.Evaluate):
        # A notebook shows the value, and a `try` asks whether the file can be read.
        if (network is None or is_none(network)) and not site.source.cells:
            is_spare = _is_loaded_again(site, scope)
            report.add(Severity.INFORMATION if is_spare else Severity.WARNING, site, DROPPED)
        return
    target = parent.targets[0] if isinstance(parent, tree.Assign) else None
    use: tree.Node | None = site.node
    if isinstance(target, tree.Name) and parent is not None:
        use = site.source.index.next_read(target.id, scope, parent.end)
        if len(scope.bindings.get(target.id, ())) > 1 and not _follows(scope, parent, use):
            return
    if use is None:
        return
    notes = [(site.at(use), USED)]
    if _is_used_as_network(scope, use):
        message = NO_NETWORK.format(api=api, result=_RESULTS[fact.name])
        report.add(Severity.WARNING, site, message, notes)
    elif api == "load_param_into_net" and isinstance(target, tree.Name) and _is_tested(scope, use):
        fix = Fix(UNPACK, surround(site.at(target), "", ", _"))
        report.add(Severity.WARNING, site, ALWAYS_TRUE.format(name=target.id), notes, [fix])


def _is_loaded_again(site: Site, scope: ScopeIndex) -> bool:
    """Whether the next statement has the same call, and uses its result."""
    later = (each for each in scope.nodes if isinstance(each, tree.Stmt))
    following = next((each for each in later if each.start > site.node.end), None)
    parts = tree.walk(following) if following else ()
    return any(
        site.at(part).text == site.text and not isinstance(scope.parent_of(part), tree.Evaluate)
        for part in parts
        if isinstance(part, tree.Call)
    )


def _follows(scope: ScopeIndex, assignment: tree.Node, use: tree.Node | None) -> bool:
    """False where the two are on different branches of one `if`."""
    return use is not None and not any(
        isinstance(branch, tree.If)
        and branch.otherwise
        and assignment.end <= branch.otherwise[0].start <= use.start < branch.end
        for branch in scope.ancestors(assignment)
    )

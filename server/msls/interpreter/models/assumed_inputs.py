"""The arguments with which a definition is evaluated alone."""

from __future__ import annotations

from msls.interpreter.facts.inputs import InputCommentRead
from msls.interpreter.models.input_comment import input_comment
from msls.interpreter.models.machine import MindSporeMachine
from msls.knowledge.api import is_mindspore
from msls.syntax import tree
from msls.syntax.bindings import ScopeIndex
from msls.values.arguments import Call, made_up_call
from msls.values.base import UNKNOWN, Site, Value
from msls.values.objects import External, Function, Instance
from msls.values.plain import Scalar, is_none
from msls.values.signatures import Signature
from msls.values.tensors import Role, Tensor

_ANNOTATED_SCALARS = ("int", "float", "bool")


def has_hints(function: Function) -> bool:
    return bool(function.defaults) or any(_annotated(function, p) for p in function.node.parameters)


def _annotated(function: Function, parameter: tree.Parameter) -> Value | None:
    if parameter.annotation is None:
        return None
    site = function.site.at(parameter)
    annotation = tree.dotted_name(parameter.annotation) or ""
    if annotation in _ANNOTATED_SCALARS:
        return Scalar(annotation, origin=site)
    named = function.module.slots.get(annotation.partition(".")[0])
    is_foreign = isinstance(named, External) and not is_mindspore(named.name)
    is_tensor = annotation.split(".", 1)[-1] == "Tensor" and not is_foreign
    return Tensor(None, None, site, Role.ANY_TENSOR) if is_tensor else None


def arguments_for(signature: Signature | None, site: Site, assumed: bool) -> Call:
    """Unknown for every parameter or, if `assumed`, what its default or annotation suggests."""
    call = made_up_call(site)
    call.more_keywords = True
    if signature is None or not assumed or signature.function.takes_any_number:
        return call
    function = signature.function

    def value_of(parameter: tree.Parameter) -> Value:
        default = function.defaults.get(parameter.name)
        if default is not None and is_none(default) and not _is_tested(function, parameter.name):
            return UNKNOWN
        return default or _annotated(function, parameter) or UNKNOWN

    by_name = [p for p in function.node.parameters if p.kind is tree.ParameterKind.KEYWORD]
    keywords = {parameter.name: value_of(parameter) for parameter in by_name}
    return Call(call.site, map(value_of, signature.parameters), keywords)


def _is_tested(function: Function, name: str) -> bool:
    """A default of None that nothing asks about only holds the place of a value."""
    index = function.module.source.index
    is_initialiser = function.owner is not None and function.name == "__init__"
    within = index.scope(function.owner.node) if function.owner and is_initialiser else None
    return any(
        _is_a_test(read, scope)
        for scope in index.scopes(within or function.index)
        for read in (*scope.references.get(name, ()), *scope.attribute_reads.get(name, ()))
    )


def _is_a_test(read: tree.Node, scope: ScopeIndex) -> bool:
    use = scope.parent_of(read)
    if isinstance(use, tree.Compare):
        return any(isinstance(part, tree.Constant) and part.value is None for part in use.operands)
    is_negated = isinstance(use, tree.Unary) and use.operator == "not"
    return is_negated or isinstance(use, tree.Boolean) or getattr(use, "test", None) is read


def cell_inputs(
    machine: MindSporeMachine,
    cell: Instance,
    construct: Signature | None,
    site: Site,
    assumed: bool,
) -> Call:
    """As `arguments_for`, but a comment on `construct` says what its first inputs are."""
    comment = input_comment(construct.function) if construct else None
    if construct is None or comment is None:
        return arguments_for(construct, site, assumed)
    machine.emit(InputCommentRead(comment, construct))
    if comment.inputs is None or not construct.accepts(
        max(len(comment.inputs), construct.required)
    ):
        return arguments_for(construct, site, assumed)
    missing = [UNKNOWN] * (construct.required - len(comment.inputs))
    return made_up_call(site, *comment.inputs, *missing, complete=True)

"""Rewrites the files on the way from a script's top to the call that makes a Cell.

Each function on the way gets a short cut: its pruned body, which runs once, when the call before
it has been made. At any other time the function is as it was.
"""

from __future__ import annotations

import ast
import copy
from collections.abc import Sequence
from typing import Any, NamedTuple

from ..scopes import DEFINITIONS, FUNCTIONS, IMPORTS, bound_by, last_name, locals_of
from .effects import Effects, arguments_by_name
from .pruning import Needs, Pruner, goal_of, holds, parsed_at, words_in

# The name by which rewritten code reaches its `Replay`.
HOOK = "__msls__"
_DECLARATIONS = (ast.Global, ast.Nonlocal)


class Hop(NamedTuple):
    """A call, by the place where it ends."""

    path: str
    line: int
    column: int


class _Callee(NamedTuple):
    name: str
    function: ast.FunctionDef | ast.AsyncFunctionDef
    needed: set[str]


def rewritten(
    hops: Sequence[Hop], effects: Effects, goal: str | None = None
) -> dict[str, ast.Module]:
    """The first hop is at the top of the script. `goal` is a call to add at the script's end."""
    script = hops[0].path
    modules = {hop.path: ast.parse(effects.texts[hop.path], hop.path) for hop in hops}
    calls = [_call_at(modules[hop.path], hop) for hop in hops if goal is None]
    if goal is not None:
        end = parsed_at(goal, modules[script].body[-1])
        modules[script].body.append(end)
        calls = [end.value]
    others = (text for path, text in effects.texts.items() if path != script)
    needs = Needs(effects, set().union(*map(words_in, others)))
    callees: list[_Callee] = []
    short_cuts: list[tuple[int, Any, list[ast.stmt]]] = []
    for number in reversed(range(len(hops))):
        module, call = modules[hops[number].path], calls[number]
        scope, name = _scope_of(module, call)
        is_last = number == len(hops) - 1
        if isinstance(scope, ast.Lambda):
            call.func = _reaching(call.func) if is_last else call.func
            continue
        pruner = Pruner(needs, module, set() if scope is module else locals_of(scope))
        way = pruner.way_to(scope.body, call)
        if scope is module:
            way += _defined_later(module, call)
        aim, call = copy.deepcopy((goal_of(scope, call), call))
        if is_last:
            call.func = _reaching(call.func)
        _drop_unneeded_arguments(call, callees)
        body = [_attempted(each) for each in pruner.prune(way, aim)]
        following = short_cuts[-1][0] if short_cuts else -1
        body += [parsed_at(f"{HOOK}.expect({following})", call), ast.Expr(aim)]
        short_cuts.append((number, scope, [*body, parsed_at(f"{HOOK}.miss()", call)]))
        if scope is not module:
            needs.pruned.add(scope)
            callees.insert(0, _Callee(name, scope, pruner.names))
    for number, scope, body in short_cuts:
        _install(number, scope, body)
    return {path: ast.fix_missing_locations(module) for path, module in modules.items()}


def _call_at(module: ast.Module, hop: Hop) -> ast.Call:
    calls = (node for node in ast.walk(module) if isinstance(node, ast.Call))
    return next(c for c in calls if (c.end_lineno, c.end_col_offset) == (hop.line, hop.column))


def _scope_of(module: ast.Module, call: ast.Call) -> tuple[Any, str]:
    """The innermost function that holds the call, and the name that it is called by."""
    scope: ast.AST = module
    name = ""
    for node in ast.walk(module):
        if isinstance(node, (*DEFINITIONS, ast.Lambda)) and holds(node, call):
            own = getattr(node, "name", "")
            scope, name = node, name if own == "__init__" else own
    return scope, name


def _defined_later(module: ast.Module, call: ast.Call) -> list[ast.stmt]:
    """`construct` may read a global that is first set after the Cell is made."""
    place = next(n for n, statement in enumerate(module.body) if holds(statement, call))
    earlier = set(bound_by(n for each in module.body[: place + 1] for n in ast.walk(each)))
    return [
        each
        for each in module.body[place + 1 :]
        if isinstance(each, (*FUNCTIONS, ast.Assign))
        and not earlier & set(bound_by([each, *getattr(each, "targets", ())]))
        and all(isinstance(target, ast.Name) for target in getattr(each, "targets", ()))
    ]


def _reaching(function: ast.expr) -> ast.expr:
    call: ast.Call = parsed_at(f"{HOOK}.reach()", function).value
    call.args = [function]
    return call


def _drop_unneeded_arguments(call: ast.Call, callees: list[_Callee]) -> None:
    """In `train(config, load_data())`, the data is seldom needed to make the network."""
    callee = next((each for each in callees if each.name == last_name(call.func)), None)
    if callee is None:
        return
    given = arguments_by_name(call, callee.function)
    unneeded = [value for name, value in given if name not in callee.needed]
    call.args = [ast.Constant(None) if value in unneeded else value for value in call.args]
    for keyword in call.keywords:
        if keyword.value in unneeded:
            keyword.value = ast.Constant(None)


def _attempted(statement: ast.stmt) -> ast.stmt:
    """The slice is generous, so a statement that fails may not have been needed."""
    if isinstance(statement, (ast.Break, ast.Continue)):
        return ast.Pass()
    if getattr(statement, "module", None) == "__future__":
        return statement
    is_aside = isinstance(statement, (*IMPORTS, *DEFINITIONS))
    names = sorted(bound_by([statement])) if is_aside else None
    block: ast.With = parsed_at(f"with {HOOK}.attempt({names}): pass", statement)
    block.body = [statement]
    return block


def _install(number: int, scope: Any, body: list[ast.stmt]) -> None:
    if isinstance(scope, ast.Module):
        scope.body = body
        return
    # A name must be declared before its first use, and so only once.
    declarations = list(_taken_declarations(scope))
    short_cut = parsed_at(f"if {HOOK}.is_expected({number}): pass", scope.body[0])
    short_cut.body = body
    start = int(ast.get_docstring(scope) is not None)
    scope.body[start:start] = [*declarations, short_cut]


def _taken_declarations(node: ast.AST) -> list[ast.stmt]:
    found: list[ast.stmt] = []
    for _, block in ast.iter_fields(node):
        for place, child in enumerate(block if isinstance(block, list) else ()):
            if isinstance(child, _DECLARATIONS):
                found.append(child)
                block[place] = ast.Pass()
            elif isinstance(child, ast.AST) and not isinstance(child, DEFINITIONS):
                found += _taken_declarations(child)
    return found

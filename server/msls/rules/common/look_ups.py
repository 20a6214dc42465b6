"""Whether code is ready for a key that is not there."""

from __future__ import annotations

from msls.interpreter.query import Query
from msls.syntax import tree


def is_failure_expected(query: Query) -> bool:
    """In the body of a `try` that catches a failed look-up."""
    return any(
        isinstance(caught, tree.Name) and caught.id in ("KeyError", "LookupError")
        for frame in query.frames
        for each in frame.executed
        if isinstance(each, tree.Try) and frame.statement
        if each.start <= frame.statement.node.start < each.body[-1].end
        for handler in each.handlers
        for caught in (tree.walk(handler.caught) if handler.caught else ())
    )

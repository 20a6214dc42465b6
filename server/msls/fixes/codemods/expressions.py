"""Transforms of one expression. It comes in one more pair of parentheses, which must stay."""

from __future__ import annotations

from typing import Any

import libcst as cst

from msls.fixes.codemods.comma_list import CommaList, brackets_of
from msls.fixes.codemods.items import in_parentheses


def as_tuple(display: Any) -> cst.Tuple:
    if isinstance(display, cst.Tuple):
        return display
    left, right = _inner_space(display)
    return cst.Tuple(
        display.elements,
        lpar=[*display.lpar, cst.LeftParen(left)],
        rpar=[cst.RightParen(right), *display.rpar],
    )


def as_doubled_tuple(display: Any) -> Any:
    listed = CommaList(as_tuple(display))
    for position in reversed(range(len(listed.entries))):
        listed.insert(position, [listed.entries[position].node.deep_clone()])
    doubled = listed.rebuilt()
    return doubled if len(doubled.lpar) > 1 else in_parentheses(doubled, 2)


def as_dict(display: Any, *keys: str) -> cst.Dict:
    left, right = _inner_space(display)
    elements = [
        cst.DictElement(cst.parse_expression(key), element.value, element.comma)
        for key, element in zip(keys, display.elements)
    ]
    if len(elements) == 1 and right.empty:
        elements = [elements[0].with_changes(comma=cst.MaybeSentinel.DEFAULT)]
    braces = cst.LeftCurlyBrace(left), cst.RightCurlyBrace(right)
    return cst.Dict(elements, *braces, lpar=display.lpar[:1], rpar=display.rpar[-1:])


def _inner_space(display: Any) -> tuple[Any, Any]:
    left, right = brackets_of(display)
    return left.whitespace_after, right.whitespace_before


def only_item(display: Any) -> Any:
    """Parentheses take the place of the brackets if there are comments to hold."""
    listed = CommaList(display)
    value = listed.entries[0].node.value
    left, right = [cst.LeftParen()], [cst.RightParen()]
    if listed.has_comments:
        left.append(cst.LeftParen(listed.opening))
        right.insert(0, cst.RightParen(listed.entries[0].space))
    return value.with_changes(lpar=[*left, *value.lpar], rpar=[*value.rpar, *right])


def split_comparison(chain: cst.Comparison, parenthesise: int) -> cst.BaseExpression:
    """`a < b < c` becomes `a < b and b < c`."""
    joined: cst.BaseExpression = cst.Comparison(chain.left, chain.comparisons[:1])
    for previous, target in zip(chain.comparisons, chain.comparisons[1:]):
        pair = cst.Comparison(previous.comparator.deep_clone(), [target])
        joined = cst.BooleanOperation(joined, cst.And(), pair)
    return in_parentheses(joined, 1 + parenthesise)


def compare_by_value(comparison: cst.Comparison) -> cst.Comparison:
    """`is` becomes `==`, and `is not` becomes `!=`."""
    first, *rest = comparison.comparisons
    old: Any = first.operator
    kind, after = cst.NotEqual if isinstance(old, cst.IsNot) else cst.Equal, old.whitespace_after
    # A line break between `is` and `not` may come with a comment.
    if isinstance(getattr(old, "whitespace_between", None), cst.ParenthesizedWhitespace):
        after = old.whitespace_between
    new = kind(whitespace_before=old.whitespace_before, whitespace_after=after)
    return comparison.with_changes(comparisons=[first.with_changes(operator=new), *rest])


def move_link_last(chain: Any, links: int) -> Any:
    """Of a chain of method calls, move the one that has `links` calls after it to the end."""
    calls = [chain.with_changes(lpar=(), rpar=())]
    for _ in range(links):
        calls.append(calls[-1].func.value)
    moved = calls.pop()
    result = moved.func.value
    for call in (*reversed(calls), moved):
        result = call.with_changes(func=call.func.with_changes(value=result))
    return result.with_changes(lpar=chain.lpar, rpar=chain.rpar)


TRANSFORMS = (
    as_tuple,
    as_doubled_tuple,
    as_dict,
    only_item,
    split_comparison,
    compare_by_value,
    move_link_last,
)

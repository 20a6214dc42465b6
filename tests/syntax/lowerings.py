"""Holds the two lowerings against each other."""

from msls.syntax import tree
from msls.syntax.from_ast import statements as from_ast
from msls.syntax.from_libcst import statements as from_libcst


def plain(node):
    """Of an f-string only the code counts, and a `with` item may span its parentheses or not."""
    if isinstance(node, tuple):
        return [plain(each) for each in node]
    if not isinstance(node, tree.Node):
        return node
    fields = dict(vars(node))
    if isinstance(node, tree.FormattedString):
        fields["parts"] = tuple(each for each in tree.walk(node) if isinstance(each, tree.Name))
        fields["parts"] = tuple(each.id for each in fields["parts"])
    if isinstance(node, tree.WithItem):
        del fields["start"], fields["end"]
    return type(node).__name__, {name: plain(field) for name, field in fields.items()}


def by_ast(text):
    return plain(from_ast.lower_piece(text, "", 0, ()))


def by_libcst(text):
    return plain(from_libcst.lower_piece(text, "", text, 0, ()))

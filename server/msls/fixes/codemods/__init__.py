"""libcst transforms of one statement or expression.

They build with `with_changes`, never with a visitor: a node that is left alone must stay the same
object, as that is how the minimal edits are found.
"""

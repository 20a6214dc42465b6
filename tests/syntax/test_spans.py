"""The tree's spans agree with the standard library's `ast`."""

import argparse
import ast
import dataclasses
import random
import re
import sys
from pathlib import Path

import pytest

from msls.syntax import tree
from msls.syntax.constants import literal_value
from msls.syntax.parser import ParsedModule, parse_expression
from msls.syntax.splitter import logical_lines, statements
from msls.text.lines import LineIndex
from support import DATA, ROOT, SEEDS

EVERY_CONSTRUCT = (DATA / "every_construct.py").read_text("utf-8")

KINDS = {
    ast.Attribute: tree.Attribute,
    ast.Subscript: tree.Subscript,
    ast.Slice: tree.Slice,
    ast.Call: tree.Call,
    ast.keyword: tree.Argument,
    ast.Name: tree.Name,
    ast.Constant: (tree.Constant, tree.Opaque),
    ast.JoinedStr: tree.FormattedString,
    ast.UnaryOp: tree.Unary,
    ast.BinOp: tree.Binary,
    ast.BoolOp: tree.Boolean,
    ast.Compare: tree.Compare,
    ast.IfExp: tree.Conditional,
    ast.Dict: tree.DictDisplay,
    ast.Starred: (tree.Starred, tree.Argument),
    ast.Lambda: tree.Lambda,
    ast.NamedExpr: tree.Walrus,
    ast.ClassDef: tree.ClassDef,
    **dict.fromkeys([ast.Tuple, ast.List, ast.Set], tree.Display),
    **dict.fromkeys(
        [ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp], tree.Comprehension
    ),
    **dict.fromkeys([ast.FunctionDef, ast.AsyncFunctionDef], tree.FunctionDef),
}
# The tree leaves these out. Inside an f-string, `ast` itself is unreliable before Python 3.12.
DROPPED = {"returns", "msg", "cause", "pattern", "guard", "type_params"}


def kept_nodes(node):
    yield node
    for name, field in ast.iter_fields(node):
        is_dropped = name in DROPPED or type(node).__name__ in ("JoinedStr", "TypeAlias")
        for child in [] if is_dropped else field if isinstance(field, list) else [field]:
            if isinstance(child, ast.AST):
                yield from kept_nodes(child)


def assert_agrees(text):
    module, lines = ParsedModule(text), LineIndex(text)
    assert module.problems() == []
    ours = {}
    for node in (node for statement in module.body for node in tree.walk(statement)):
        ours.setdefault((node.start, node.end), []).append(node)

    def offset(line, column):
        return lines.starts[line - 1] + len(lines.line(line - 1).encode()[:column].decode())

    for node in kept_nodes(ast.parse(text)):
        if not isinstance(node, (ast.expr, ast.stmt, ast.keyword)):
            continue
        span = offset(node.lineno, node.col_offset), offset(node.end_lineno, node.end_col_offset)
        kind = KINDS.get(type(node), tree.Node)
        found = [each for each in ours.get(span, []) if isinstance(each, kind)]
        if isinstance(node, ast.GeneratorExp) and not found:
            # As the only argument, `ast` gives it the parentheses of the call.
            found = [n for (_, end), nodes in ours.items() if end == span[1] for n in nodes]
            found = [each for each in found if isinstance(each, tree.Call)]
        assert found, f"line {node.lineno}: no {type(node).__name__} for {text[slice(*span)]!r}"
        if isinstance(node, ast.Constant) and isinstance(found[-1], tree.Constant):
            assert found[-1].value == node.value
        if isinstance(node, ast.Name):
            assert found[-1].id == node.id
        if isinstance(node, ast.Attribute):
            assert found[0].name == node.attr
        if isinstance(node, ast.JoinedStr):
            texts = [part.value for part in found[0].parts if part.start == part.end]
            assert texts == [each.value for each in node.values if isinstance(each, ast.Constant)]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_every_construct(line_end):
    assert_agrees(EVERY_CONSTRUCT.replace("\n", line_end))


@pytest.mark.filterwarnings("ignore:.*invalid escape")
@pytest.mark.parametrize("seed", range(5))
def test_with_space_and_comments_put_in_at_random(seed):
    generator, text = random.Random(seed), EVERY_CONSTRUCT
    expected = ast.dump(ast.parse(text))
    for _ in range(60):
        at = generator.choice([match.end() for match in re.finditer(r"[^\w\s]|\w\b", text)])
        changed = (
            text[:at] + generator.choice([" ", "\t", " \\\n ", " # 注 )'\n", "\n\n"]) + text[at:]
        )
        try:
            text = changed if ast.dump(ast.parse(changed)) == expected else text
        except SyntaxError:
            continue
    assert_agrees(text)


@pytest.mark.parametrize(
    "path",
    [
        Path(argparse.__file__),
        Path(dataclasses.__file__),
        *sorted(ROOT.glob("server/msls/syntax/*.py")),
    ],
    ids=lambda path: path.name,
)
def test_real_code(path):
    assert_agrees(path.read_text("utf-8"))


@pytest.mark.parametrize(
    ("version", "text"),
    [
        ((3, 10), "match (a, b):\n case [1, *c] | {'k:': D(e=f)} if g: pass\n case _:\n  h()\n"),
        ((3, 10), "with (a as b, c as d,):\n    match = case = 1\n"),
        ((3, 11), "try: a[*b]\nexcept* C as d: pass\n"),
        ((3, 12), "type A[T] = list[T]\ndef f[T: (int, str), *U](a: T): pass\nclass B[T]: pass\n"),
        ((3, 12), 'a = f"{b["c"]} {\n  d  # e\n}"\nf()\n'),
    ],
)
def test_newer_syntax(version, text):
    assert ParsedModule(text).problems() == []
    if sys.version_info >= version:
        assert_agrees(text)


def test_a_remembered_piece_moves_with_its_text():
    assert_agrees(EVERY_CONSTRUCT)
    assert_agrees("# 一行\n" + EVERY_CONSTRUCT.replace("    size = 1\n", "    size = 1000\n"))


def test_a_line_that_is_only_a_backslash():
    assert_agrees("class A:\n    a = 1\n\\\n    class B: pass\n")


@pytest.mark.filterwarnings("ignore::SyntaxWarning", "ignore::DeprecationWarning")
@pytest.mark.parametrize("seed", SEEDS)
def test_with_tokens_wrapped_and_crowded_at_random(seed):
    generator, compared = random.Random(seed), 0
    found = statements(EVERY_CONSTRUCT, logical_lines(EVERY_CONSTRUCT), 0)
    pieces = [EVERY_CONSTRUCT[each[0].start : each[-1].end] for each in found]
    forms = ["(%s)", "( # %s )\n%s )", "%s ", "%s,", "%s \\\n", "%s中", "%s # %s,\n", ""]
    for _ in range(400):
        text = generator.choice(pieces)
        for _ in range(4):
            match = generator.choice(list(re.finditer(r"\w+|\S| ", text)))
            new = generator.choice(forms).replace("%s", match[0])
            changed = text[: match.start()] + new + text[match.end() :]
            try:
                text = changed if ast.parse(changed).body else text
            except SyntaxError:
                continue
        problems = ParsedModule(text).problems()
        assert all(problem.is_valid_python for problem in problems), text
        if not problems:
            compared += 1
            assert_agrees(text)
    assert compared > 380


@pytest.mark.filterwarnings("ignore:.*invalid escape")
@pytest.mark.parametrize(
    "text",
    [
        r"a = '\x41\101\u4e2d\N{DIGIT ONE}\d\\中\n', b'\xff\u4e2d', R'\n', ''",
        r"a = f'\t{{{b}}}' 'c' rf'\t{d = !r:>{e}}' f'{f:}\N{DIGIT ONE}'",
        'a = \'b\\\r\nc\', """d\r\ne"""',
        "ｘ.ｙ = ｆ(ｋ=1)",
        "try: a\nexcept E : b",
        "\fa = 1",
        "if a:\n\\\n    b\n",
        "a = 1\r",
    ],
)
def test_rare_spellings(text):
    assert_agrees(text)


@pytest.mark.parametrize("text", ["(a): int = 1", "class A(m=1, *b): pass", "if a:\n \\\n b"])
def test_valid_code_that_libcst_refuses_is_no_syntax_error_and_costs_only_itself(text):
    module = ParsedModule(f"{text}\nf()\n")
    assert all(problem.is_valid_python for problem in module.problems())
    assert isinstance(module.body[-1].value, tree.Call)


@pytest.mark.parametrize("text", ["(1, -2.5, [None, {'a': b'b'}], {3})", " 'a' 'b' "])
def test_an_expression_alone(text):
    assert literal_value(parse_expression(text)) == ast.literal_eval(text)


@pytest.mark.parametrize("text", ["", "a = 1", "a; b", "a\nb", "f(", "(" * 5000 + ")" * 5000])
def test_what_is_no_expression(text):
    assert parse_expression(text) is None


@pytest.mark.parametrize("text", ["a", "-'a'", "{[]}", "{**a}", "[*()]"])
def test_what_is_no_literal(text):
    with pytest.raises(ValueError):
        literal_value(parse_expression(text))

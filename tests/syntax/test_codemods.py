"""Structural fixes on code as people lay it out. Each case marks its node with « and »."""

import ast
import contextlib
import json
import random
import re
from pathlib import Path

import pytest

from msls.fixes import parameters, statements
from msls.fixes.expressions import list_as_tuple, only_item, reordered, with_items_added
from msls.fixes.fix import transform
from msls.fixes.steps import step_of
from msls.project.source import NotebookSource, Source
from msls.syntax import tree
from msls.syntax.splitter import comments
from msls.values.base import Site
from support import DATA, SEEDS


def site_in(source, start, end, kind=tree.Node):
    nodes = (node for top in source.module.body for node in tree.walk(tree.loaded(top)))
    found = (n for n in nodes if (n.start, n.end) == (start, end) and isinstance(n, kind))
    return Site(source, next(n for n in found if not isinstance(n, tree.Deferred)))


def marked(text):
    source = Source(Path("net.py"), text.replace("«", "").replace("»", ""))
    return site_in(source, text.index("«"), text.index("»") - 1)


def by(name, *arguments):
    return lambda site: transform(site, name, *arguments)


def on_statement(name, *arguments):
    return lambda site: statements.transform_statement(site, name, *arguments)


def before(site):
    return statements.add_before(site, "new()")


def after(site):
    return statements.add_after(site, "new()")


def at_top(site):
    return statements.add_at_top_of(site, "new()")


def to_top(site):
    return statements.move_after(site, site.at(site.source.module.body[0]))


def nested(site):
    return statements.nest_method(site, "get")


def signature(old, new):
    return lambda site: parameters.set_parameters(site, old.split(), new.split())


def yields(site):
    body = site.node.body
    return on_statement("return_what_is_yielded")(site.at(tree.Node(body[0].start, body[-1].end)))


# fmt: off
CASES = [
    (by("compare_by_value"), "x = «(a)is  not b»", "x = (a)!= b"),
    (by("compare_by_value"), "x = («a  # is it\n  is b»)", "x = (a  # is it\n  == b)"),
    (by("insert_items", 0, "a"), "x = «f()»", "x = f(a)"),
    (by("insert_items", 1, "k=1"), "x = «f(a  # c\n)»", "x = f(a, k=1  # c\n)"),
    (by("insert_items", 1, "b, c"), "x = «f(a, d,)»", "x = f(a, b, c, d,)"),
    (by("insert_items", 1, "k=1"), "x = «f(a for a in b)»", "x = f((a for a in b), k=1)"),
    (by("remove_items", 0), "x = «f(a,)»", "x = f()"),
    (by("remove_items", 1, 2), "x = «f(a, (b), k=1)»", "x = f(a)"),
    (by("remove_items", 1), "x = «f(\n    a,\n    b,\n)»", "x = f(\n    a,\n)"),
    (by("remove_items", 1), "x = «f(\n    a,  # 1\n    b,  # 2\n    c,\n)»",
        "x = f(\n    a,  # 1\n    # 2\n    c,\n)"),
    (by("remove_items", 0), "x = «f(a  # 1\n)»", "x = f(  # 1\n)"),
    (by("drop_keywords"), "x = «f(a, b = 1,  # c\n  d=2)»", "x = f(a, 1,  # c\n  2)"),
    (lambda s: reordered(s, [1, 0]), "x = «(\n    a,  # 1\n    b,  # 2\n)»",
        "x = (\n    b,  # 2\n    a,  # 1\n)"),
    (lambda s: reordered(s, [1, 0]), "x = «(a), b»", "x = b, (a)"),
    (lambda s: with_items_added(s, ["c"]), "x = «(a), (b)»", "x = (a), (b), c"),
    (lambda s: with_items_added(s, ["c"]), "x = «a,»", "x = a, c"),
    (lambda s: with_items_added(s, ["c"]), "x = «[a  # 1, 2\n]»", "x = [a, c  # 1, 2\n]"),
    (list_as_tuple, "x = «[a  # 1, 2\n]»", "x = (a,  # 1, 2\n)"),
    (lambda s: list_as_tuple(s, True), "x = «[[a], b]»", "x = ((a,), tuple(b))"),
    (only_item, "x = «[a]»", "x = a"),
    (only_item, "x = «a,»", "x = a"),
    (only_item, "x = «[\n    a,  # c\n]»", "x = (\n    a  # c\n)"),
    (by("as_doubled_tuple"), "x = «[a,  # 1\n  b]»", "x = (a, a,  # 1\n  b, b)"),
    (by("as_dict", "s.a", "s.b"), "x = «(a,  # 1\n  b)»", "x = {s.a: a,  # 1\n  s.b: b}"),
    (by("split_comparison", 1), "x = not «f(a) < b <= c»", "x = not (f(a) < b and b <= c)"),
    (by("move_link_last", 2), "x = «r.a(1) \\\n  .b() \\\n  .c()»",
        "x = r \\\n  .b() \\\n  .c().a(1)"),
    (signature("b a", "a b c"), "«def f(s, b: int,  # 1\n      a  # 2\n): pass»",
        "def f(s, a,  # 2\n      b: int, c  # 1\n): pass"),
    (signature("ctx d", "x out d"), "x = «lambda ctx, d: d»", "x = lambda x, out, d: d"),
    (signature("d", "x d"), "«def f(s, /, d): pass»", "def f(s, /, x, d): pass"),
    (lambda s: parameters.append_parameter(s, "*_"), "«def f(a, /): pass»",
        "def f(a, /, *_): pass"),
    (before, "if a:\n    # c\n    «b = 1»", "if a:\n    # c\n    new()\n    b = 1"),
    (before, "if a: «b = 1»", "if a: new(); b = 1"),
    (before, "a; «b = 1»", "a; new(); b = 1"),
    (after, "if a:\n    «b = 1»  # c\nd", "if a:\n    b = 1  # c\n    new()\nd"),
    (after, "if a: pass\nelse: «b = 1»  # c", "if a: pass\nelse: b = 1; new()  # c"),
    (after, "«b = 1»; c", "b = 1; new(); c"),
    (after, "«try: a\nexcept E : b»", "try: a\nexcept E : b\nnew()"),
    (at_top, "«def f(): a = 1»", "def f(): new(); a = 1"),
    (at_top, "«def f():\n    @d\n    def g(): pass»",
        "def f():\n    new()\n    @d\n    def g(): pass"),
    (lambda s: statements.add_decorator(s, "m.d"), "if a:\n    @e\n    «class A(B): pass»",
        "if a:\n    @e\n    @m.d\n    class A(B): pass"),
    (on_statement("drop_annotation"), "if a: «b: (int) = 1»", "if a: b = 1"),
    (on_statement("call_setter", "set"), "«a.b = f(  # c\n)»", "a.set(f(  # c\n))"),
    (yields, "«def f():\n    yield a  # 1\n    # 2\n    yield b»  # 3",
        "def f():\n    # 1\n    # 2\n    return (a, b)  # 3"),
    (to_top, "import a\nif b:\n    «import c»  # 1\n    # 2\n    d",
        "import a\nimport c  # 1\nif b:\n    # 2\n    d"),
    (to_top, "import a\nif b: «import c»", "import a\nimport c\nif b: pass"),
    (to_top, "import a\nif b: «import c»; d", "import a\nimport c\nif b: d"),
    (to_top, "import a; e\nif b: d; «import c»", "import a; import c; e\nif b: d"),
    (nested, "class A:\n    «def f(s, x): return x»  # c",
        "class A:\n    def get(s):\n        def f(x): return x  # c\n\n        return f"),
    (nested,
        "class A:\n    @d\n    «def f(s,\n          x):\n        '''1\n        2'''\n\n"
        "        # c\n        return '''3\n    4'''»\n    b = 1",
        "class A:\n    def get(s):\n        @d\n        def f(x):\n"
        "            '''1\n            2'''\n\n"
        "            # c\n            return '''3\n    4'''\n\n        return f\n    b = 1"),
]
# fmt: on
STYLES = {
    "plain": lambda text: text + "\n",
    "no last line end": lambda text: text,
    "crlf": lambda text: (text + "\n").replace("\n", "\r\n"),
    "cr": lambda text: (text + "\n").replace("\n", "\r"),
    "tabs": lambda text: (text + "\n").replace("    ", "\t"),
}


@pytest.mark.parametrize(("build", "text", "expected"), CASES, ids=[case[1] for case in CASES])
def test_the_result_in_each_style(build, text, expected):
    for name, style in STYLES.items():
        change = build(marked(style(text)))
        assert change.source.edited(change.edits).text == style(expected), name
    assert tuple(map(step_of, json.loads(json.dumps(change.steps)))) == change.steps


@pytest.mark.parametrize(
    ("build", "text", "edits"),
    [
        (by("insert_items", 0, "a.c"), "x = «f(a.b)»", [(6, 6, "a.c, ")]),
        (before, "«new(1)»", [(0, 0, "new()\n")]),
        (list_as_tuple, "x = «[a, b]»", [(4, 5, "("), (9, 10, ")")]),
    ],
)
def test_what_stays_is_not_edited(build, text, edits):
    assert list(build(marked(text)).edits) == edits


def test_a_cell_keeps_its_magics():
    cell = "class A:\n    def f(s):\n        %time g()\n        return 1"
    source = NotebookSource(Path("net.ipynb"), [(1, cell), (2, "b = 1")])
    edits = nested(site_in(source, cell.index("def"), len(cell), tree.FunctionDef)).edits
    assert source.accepts(edits)
    assert [each.text for each in source.edited(edits).cells] == [
        "class A:\n    def get(s):\n        def f():\n            %time g()\n"
        "            return 1\n\n        return f",
        "b = 1",
    ]


def comments_of(text):
    return sorted(comment[0] for comment in comments(text))


@pytest.mark.filterwarnings("ignore::SyntaxWarning", "ignore::DeprecationWarning")
@pytest.mark.parametrize("seed", SEEDS)
def test_in_any_code_the_result_parses_and_keeps_its_comments(seed):
    generator = random.Random(seed)
    text = (DATA / "every_construct.py").read_text("utf-8")
    expected = ast.dump(ast.parse(text))
    for number in range(40):
        at = generator.choice([match.end() for match in re.finditer(r"[(,]", text)])
        changed = f"{text[:at]}  # {number}\n{text[at:]}"
        with contextlib.suppress(SyntaxError):
            text = changed if ast.dump(ast.parse(changed)) == expected else text
    source = Source(Path("net.py"), text)
    nodes = [node for top in source.module.body for node in tree.walk(top)]
    builds = [(node, build) for node in nodes for build in builds_for(node, text)]
    for node, build in generator.sample(builds, 30):
        edits = build(Site(source, node)).edits
        result = source.edited(edits).text
        assert edits and ast.dump(ast.parse(result)) != expected, text[node.start : node.end]
        assert comments_of(result) == comments_of(text)


def builds_for(node, text):
    if isinstance(node, tree.Call):
        yield by("insert_items", 0, "new")
        for position, argument in enumerate(node.arguments):
            if "#" not in text[argument.start : argument.end]:
                yield by("remove_items", position)
    if isinstance(node, tree.Display) and node.kind != "tuple" and node.items:
        yield by("as_tuple")
        yield lambda site: with_items_added(site, ["new"])
    is_clause = text.startswith("elif", node.start)
    if isinstance(node, tree.Stmt) and not isinstance(node, tree.Deferred) and not is_clause:
        yield from (before, after)

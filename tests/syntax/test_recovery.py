"""Seeded fuzzing: broken source never crashes msls, and a broken statement costs only itself."""

import ast
import random
import re
import warnings

import pytest

from msls.rules import all_rules
from msls.rules.rule import EXAMPLE_IMPORTS
from msls.syntax import tree
from msls.syntax.parser import ParsedModule
from msls.syntax.splitter import comments, logical_lines, statements
from support import DATA, SEEDS, check_here, write_files

pytestmark = pytest.mark.filterwarnings("ignore::SyntaxWarning", "ignore::DeprecationWarning")

EVERY_CONSTRUCT = (DATA / "every_construct.py").read_text("utf-8")
NOISE = [
    *"()[]{}'\":,.=@#\\\n\r\t\f\0 *（，😀",
    *("'''", "f'{", "\n    ", "def ", "class ", "else", "if ", "lambda", "\ufeff", "\n@"),
]

NETWORK = '''\
import mindspore as ms
from mindspore import nn, ops

SIZES = {"small": (1, 2), "large": [3, 4]}


def build(name, *sizes, scale=1.0):
    """Pick a network."""
    first = sizes[0] if sizes else None
    for size in sizes:
        if size > 2 and name in ("a", 'b'):
            print(f"{name}: {size}", end="")
        total = sum(n * scale for n in range(size))
    return Net(first, [total])


class Net(nn.Cell):
    depth = len(SIZES)

    def __init__(self, width, sizes):
        super().__init__()
        self.head = nn.Dense(width, sizes[-1], has_bias=False)
        self.act = lambda x: ops.relu(x) * 2

    def construct(self, x):
        with ms.no_grad():
            y = x.view(x.shape[0], -1)
        return self.act(self.head(y))


net = build("a", 1, 2)
print(net(ops.ones((2, 3))))
'''


def mutated(text, generator):
    for _ in range(generator.randint(1, 4)):
        at = generator.randrange(len(text) + 1)
        cut = generator.choice([0, 0, 1, 1, 5, 40])
        text = text[:at] + generator.choice([*NOISE, *[""] * 10]) + text[at + cut :]
    return text


def is_valid(text):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            ast.parse(text)
        except (SyntaxError, ValueError):
            return False
    return True


def nodes_of(module):
    return [node for statement in module.body for node in tree.walk(statement)]


@pytest.mark.parametrize("seed", SEEDS)
def test_any_text_gives_a_tree_and_valid_python_no_syntax_error(seed):
    generator = random.Random(seed)
    for _ in range(100):
        text = mutated(generator.choice([NETWORK, EVERY_CONSTRUCT]), generator)
        module = ParsedModule(text)
        problems = module.problems()
        for span in (*nodes_of(module), *problems):
            assert 0 <= span.start <= span.end <= len(text), text
        assert all(text[comment.start()] == "#" for comment in comments(text))
        if is_valid(text):
            assert all(problem.is_valid_python for problem in problems), text


@pytest.mark.parametrize("seed", SEEDS)
def test_the_splitter_finds_the_statements_that_python_does(seed):
    generator = random.Random(seed)
    for _ in range(200):
        text = mutated(generator.choice([NETWORK, EVERY_CONSTRUCT]), generator)
        if is_valid(text):
            pieces = statements(text, logical_lines(text), 0)
            parsed = [ast.parse(text[each[0].start : each[-1].end] + "\n").body for each in pieces]
            expected = list(map(ast.dump, ast.parse(text).body))
            assert [ast.dump(node) for body in parsed for node in body] == expected, text


def calls_by_line(text):
    calls = (node for node in nodes_of(ParsedModule(text)) if isinstance(node, tree.Call))
    return {(text.count("\n", 0, call.start), text[call.start : call.end]) for call in calls}


def test_a_half_typed_statement_costs_only_itself():
    lines, everything = NETWORK.split("\n"), calls_by_line(NETWORK)
    for number, line in enumerate(lines):
        if line.endswith((":", '"""')):
            continue
        others = {call for call in everything if call[0] != number}
        for length in range(len(line) - len(line.lstrip()) + 1, len(line)):
            text = "\n".join([*lines[:number], line[:length], *lines[number + 1 :]])
            assert others <= calls_by_line(text), line[:length]
            reported = [text.count("\n", 0, each.start) for each in ParsedModule(text).problems()]
            assert reported == [number] * (not is_valid(text)), line[:length]


@pytest.mark.parametrize("seed", SEEDS)
def test_damaged_examples_crash_neither_the_rules_nor_the_fixes(seed, tmp_path):
    generator = random.Random(seed)
    examples = [bad for rule in all_rules().values() if (bad := rule.example("Bad"))]
    texts = {
        f"n{n}.py": EXAMPLE_IMPORTS + mutated(generator.choice(examples), generator)
        for n in range(100)
    }
    write_files(tmp_path, {name: text.encode() for name, text in texts.items()})
    findings = check_here("--fix", "--unsafe-fixes", cwd=tmp_path)
    assert [finding for finding in findings if finding["code"] == "MS004"] == []
    for name, text in texts.items():
        assert is_valid((tmp_path / name).read_bytes()) or not is_valid(text), text


VALUES = (
    "None 0 -1 2 1.5 True () [] {} (2,3) [[1]] 'a' x ms.int32 ops nn.ReLU() ops.ones(0)".split()
)


@pytest.mark.parametrize("seed", SEEDS)
def test_wrong_values_crash_neither_the_rules_nor_the_fixes(seed, tmp_path):
    generator, texts = random.Random(seed), {}
    samples = [path.read_text("utf-8") for path in sorted(DATA.glob("snippets/*/*.py"))]
    for number, text in enumerate(generator.choices(samples, k=100)):
        for _ in range(3):
            words = list(
                re.finditer(r"(?<=[(=,] |.[(=])(?:[\w.]+|\"\w*\"|\([\d, ]*\))(?=[,)\n])", text)
            )
            start, end = generator.choice(words).span() if words else (0, 0)
            text = text[:start] + generator.choice(VALUES) + text[end:]
        texts[f"p{number}/net.py"] = text.encode()
    write_files(tmp_path, texts)
    options = ("--fix", "--unsafe-fixes", "--mode", generator.choice(["auto", "graph"]))
    findings = check_here(*options, cwd=tmp_path, release=generator.choice(["2.0", "2.3", "2.10"]))
    assert [finding for finding in findings if finding["code"] == "MS004"] == []

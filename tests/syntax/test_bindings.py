from pathlib import Path

import pytest

from msls.project.source import Source
from msls.syntax import tree


def function_in(text):
    index = Source(Path("a.py"), text).index
    return index, index.scope(index.top.definitions[0])


def test_comments_and_strings_are_no_mentions():
    index, scope = function_in('def f(a):\n    # a.name = b\n    return "a.name"\n')
    assert scope.references == {}
    assert index.attribute_reads("name") == index.attribute_writes("name") == []


def test_an_update_is_both_a_read_and_a_write():
    _, scope = function_in("def f(s):\n    s.a = 1\n    s.b += 1\n    s.c, d = s.e\n")
    assert set(scope.attribute_reads) == {"b", "e"}
    assert set(scope.attribute_writes) == {"a", "b", "c"}
    assert scope.attribute_writes["a"][0].value.value == 1
    assert scope.attribute_writes["c"][0].value is None


def test_a_local_hides_a_global_but_a_class_attribute_does_not():
    text = "def f(a): return a\nclass C:\n    a = 1\n    def g(s): return a\n"
    index, _ = function_in(text)
    assert [read.start for read in index.references("a")] == [text.rindex("a")]


def test_nodes_of_several_kinds_come_in_order_and_stay_in_their_scope():
    index, scope = function_in("def f(a):\n    while a: pass\n    if a: g = lambda: a < 1\n")
    assert [type(node) for node in scope.of_kind(tree.If, tree.While)] == [tree.While, tree.If]
    assert scope.of_kind(tree.Compare) == []
    assert len(index.of_kind(tree.Compare, scope)) == 1


def test_a_call_is_one_however_it_is_spaced():
    _, scope = function_in("def f(a):\n    a ()\n    (a)()\n    g(a)\n")
    assert [scope.is_called(read) for read in scope.references["a"]] == [True, True, False]


def test_the_receiver_may_have_any_name():
    _, scope = function_in("def f(me, self):\n    return me.a, self.a, me.b.a\n")
    reads = scope.attribute_reads["a"]
    assert [scope.is_on_first_parameter(read) for read in reads] == [True, False, False]


@pytest.mark.parametrize(
    ("rest", "is_read"),
    [
        ("return a", True),
        ("a = a + 1", True),
        ("a += 1", True),
        ("a = 1; return a", False),
        ("for a in b: g(a)", False),
        ("return lambda: a", True),
        ("return lambda a: a", False),
        ("return 'a'  # a", False),
    ],
)
def test_the_next_read_of_a_variable(rest, is_read):
    start = "def f(a):\n    g(a)\n"
    index, scope = function_in(f"{start}    {rest}\n")
    assert (index.next_read("a", scope, len(start)) is not None) is is_read

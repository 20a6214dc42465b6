"""What two short cuts assume of Python. If it stops thrashing, the large frame can go."""

import dataclasses
import inspect
import sys

import pytest

from msls.engine.stack import with_deep_stack
from msls.text.records import record


@pytest.mark.skipif(
    sys.version_info < (3, 11) or sys.platform != "linux", reason="it counts Linux's page faults"
)
def test_a_large_frame_spares_the_page_faults_of_recursion():
    import resource

    def descend(depth):
        return depth and descend(depth - 1)

    def page_faults():
        before = resource.getrusage(resource.RUSAGE_THREAD).ru_minflt
        for _ in range(500):
            descend(500)
        return resource.getrusage(resource.RUSAGE_THREAD).ru_minflt - before

    assert with_deep_stack(page_faults) * 10 < page_faults()


def test_a_record_is_built_as_a_dataclass_is():
    def described(decorate):
        @decorate
        class Base:
            first: int

        @decorate
        class Derived(Base):
            second: str
            third: tuple = ()

        parameters = inspect.signature(Derived).parameters.values()
        return [(each.name, each.default) for each in parameters], Derived(1, second="b").second

    assert described(record) == described(dataclasses.dataclass)

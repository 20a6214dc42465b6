"""A data set: nothing is known of it but that it is one, so that its methods can be checked."""

from __future__ import annotations

from msls.interpreter.models import contracts
from msls.interpreter.models.machine import MindSporeMachine
from msls.interpreter.python import calls
from msls.values.arguments import Call, Native
from msls.values.base import UNKNOWN, Unknown, Value

_MODULE = "mindspore.dataset"
_GIVE_A_DATA_SET = frozenset("batch filter map project rename repeat shuffle skip take".split())
_ITERATORS = ("create_dict_iterator", "create_tuple_iterator")


class DataSet(Unknown):
    pass


DATA_SET = DataSet()


def makes_one(name: str) -> bool:
    module, _, last = name.rpartition(".")
    return module == _MODULE and last.endswith("Dataset") and last[0].isupper()


def method(machine: MindSporeMachine, name: str) -> Value | None:
    def run(call: Call) -> Value:
        broken = contracts.check_call(machine, f"{_MODULE}.Dataset.{name}", call)
        calls.call_unknown(machine, call)
        return contracts.conclude(
            machine, broken, DATA_SET if name in _GIVE_A_DATA_SET else UNKNOWN
        )

    return Native(run) if name in _GIVE_A_DATA_SET or name in _ITERATORS else None

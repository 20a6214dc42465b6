"""What the interpreter notices of checkpoints and exported graphs."""

from __future__ import annotations

from collections.abc import Mapping

from msls.interpreter.state.checkpoints import Graph, Weights
from msls.interpreter.state.parameters import Parameters
from msls.text.records import record
from msls.values.arguments import Call
from msls.values.base import Site, Value
from msls.values.fact import Fact


@record
class WeightsLoaded(Fact):
    """By `load_param_into_net`, or by `load_checkpoint` with a network.

    `keys` gives, by its name, the key that a Parameter is loaded from. `given` is where the dict
    is written, and `file` is where its weights come from, if those are known.
    """

    call: Call
    given: Site | None
    file: Weights | None
    network: Parameters
    weights: Mapping[str, Value]
    are_all_known: bool
    keys: Mapping[str, str]
    is_strict: bool


@record
class StateLoaded(Fact):
    """As `WeightsLoaded`, by `load_state_dict`. A Parameter's name is here its path."""

    call: Call
    file: Weights | None
    network: Parameters
    weights: Mapping[str, Value]
    keys: Mapping[str, str]


@record
class NothingGiven(Fact):
    """An empty dict is loaded into a network, after `file` was read."""

    call: Call
    file: Weights


@record
class AllFilteredOut(Fact):
    call: Call
    file: Weights


@record
class SuffixForgotten(Fact):
    """A file is loaded by the name that it was saved under, to which saving added a suffix."""

    call: Call
    file: Weights | Graph


@record
class GraphCalled(Fact):
    call: Call
    graph: Graph

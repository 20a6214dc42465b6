"""What the interpreter notices of training."""

from __future__ import annotations

from msls.interpreter.state.training import Steps
from msls.text.records import record
from msls.values.arguments import Call
from msls.values.base import Site, Value
from msls.values.fact import Fact
from msls.values.objects import Instance


@record
class OptimizerMade(Fact):
    """`api` is the built-in class. `place` is where `call` gives the Parameters."""

    optimizer: Instance
    api: str
    call: Call
    params: Value
    place: Site


@record
class OptimizerStepped(Fact):
    """`steps` is how often the loops around `site` will do it."""

    optimizer: Instance
    gradients: Value
    site: Site
    steps: Steps


@record
class TrainingBuilt(Fact):
    """A `Model` or a training Cell is given a network and an optimizer for it."""

    trainer: Instance
    network: Value
    optimizer: Value
    call: Call


@record
class ModelRun(Fact):
    """`method` is `train`, `fit` or `eval`. `network` is the Cell that gets each row of `data`."""

    model: Instance
    method: str
    call: Call
    data: Value
    is_training: bool
    network: Value
    loss: Value


@record
class CallbacksGiven(Fact):
    model: Instance
    method: str
    callbacks: Value
    site: Site


@record
class RunFieldRead(Fact):
    """A callback reads a field of the arguments of `method`, which no callback has set."""

    site: Site
    name: str
    method: str
    moment: str
    started: Site
    # It is read from the context itself.
    of_context: bool = False


@record
class NetworkRun(Fact):
    """A Cell whose phase was set is called from outside any Cell, and for no gradient."""

    cell: Instance
    call: Call


@record
class ResultMissing(Fact):
    """What `Model.eval` returned is read at a key that is none of the `names` of its metrics."""

    site: Site
    name: str
    names: tuple[str, ...]
    model: Site | None


@record
class LeftInInference(Fact):
    """In PyNative, a callback of `run` leaves `layer` in the inference mode of `switched`."""

    layer: Instance
    switched: Site
    run: Site


@record
class MetricsFed(Fact):
    """The `eval_network` of `model` gives its metrics `outputs`."""

    model: Instance
    outputs: Value
    site: Site

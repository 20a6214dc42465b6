"""The state that MindSpore's models add to the interpreter's."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from pathlib import Path
from typing import NamedTuple, Protocol

from msls.interpreter.facts.gradients import BarrierCause, WeightUse
from msls.interpreter.python.dispatch import PythonMachine
from msls.interpreter.python.machine import Listener, Options, Reader
from msls.interpreter.state.parameters import Identity
from msls.interpreter.state.process import DEVICE
from msls.interpreter.state.training import Steps, WeightGradients
from msls.knowledge.api import Api
from msls.knowledge.effects import Mode
from msls.knowledge.release import Release
from msls.project.checkpoints import Checkpoint
from msls.project.operators import DefinedOperator
from msls.project.source import Source
from msls.values.base import Site, Value
from msls.values.objects import Instance, Scope
from msls.values.plain import as_str


class ProjectReader(Reader, Protocol):
    def patches_in_force(self, path: Path) -> tuple[str, ...]:
        """What the files that are linked to this one by imports set on MindSpore."""

    def classes_in(self, folder: Path) -> int:
        """Of a folder of pictures, or else 0."""

    def operator(self, name: str) -> DefinedOperator | None:
        """The project's Ascend C operator of this name."""

    def checkpoint(self, path: Path) -> Checkpoint | None: ...


class Platform(NamedTuple):
    """What the code is checked for. `mode` and `device` override what the code selects."""

    release: Release
    api: Api
    mode: Mode
    device: str | None
    # The release that the code was written for, if the user has said so.
    upgrade_from: Release | None = None


class Gradients:
    def __init__(self) -> None:
        # The places that stop a gradient. Each has a mark, counted from `Mark.FIRST_BARRIER`.
        self.barriers: list[BarrierCause] = []
        # The marks of those where a value left for NumPy.
        self.through_numpy = 0
        # Collected while a Cell that has a `bprop` runs.
        self.weight_uses: list[WeightUse] | None = None
        self.bprop_getters: dict[str, Value] = {}


class Training:
    def __init__(self) -> None:
        # How often Parameters have been looked at. A call that looks cannot be remembered.
        self.looks = 0
        # Names that have been worked out, each with the naming that its Parameter had then.
        self.names: dict[Identity, tuple[Value, str | None]] = {}
        # What has been done to a value that is not known, and so may have been to any.
        self.froze_unseen = self.renamed_unseen = self.set_phase_unseen = False
        # Those that were last taken.
        self.gradients: WeightGradients | None = None
        # The call of a loss scaler's `scale` in the function that was last differentiated.
        self.scaled: Site | None = None
        # The loops of the `Model` that is training: over epochs, and within a step over batches.
        self.loops_of_model: tuple[Site, ...] = ()
        # While one is training: the call that last set each Cell to inference, on any path.
        self.set_to_inference: dict[Instance, Site | None] = {}
        self.trained_models: set[Instance] = set()
        # While a `Model` trains: the steps that its one step stands for.
        self.steps_of_model: Steps | None = None


class MindSporeMachine(PythonMachine):
    reader: ProjectReader

    def __init__(
        self,
        reader: ProjectReader,
        main: Source,
        options: Options,
        listener: Listener,
        platform: Platform,
    ) -> None:
        super().__init__(reader, main, options, listener)
        self.platform = platform
        self.api = platform.api
        self.gradients = Gradients()
        # In code that makes or changes the rows of a data set.
        self.is_sampling = False
        # By path. It is a scope so that a remembered call knows which of them it read.
        self.saved_files = Scope(None)
        # What another script saves. None in the run that works that out.
        self.files_saved_by: Callable[[Source], Mapping[str, Value]] | None = None
        self.training = Training()
        self.patched = frozenset(map(self.api.canonical, reader.patches_in_force(main.path)))

    @property
    def device_target(self) -> str | None:
        return self.platform.device or as_str(DEVICE.of(self.process.settings))

    def circumstances(self) -> Hashable:
        context, gradients = self.context, self.gradients
        # Some rules treat the outermost compiled calls apart.
        nesting = context.compilation and min(len(self.frames) - context.compilation.depth, 3)
        is_watching_weights = gradients.weight_uses is not None
        through_numpy = context.gradient and gradients.through_numpy
        return None if is_watching_weights else (nesting, through_numpy, self.is_sampling)

    def effects(self) -> Hashable:
        return len(self.gradients.barriers), len(self.gradients.bprop_getters), self.training.looks

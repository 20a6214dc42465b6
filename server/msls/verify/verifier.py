"""Checks one script or one Cell, from the request to the outcome."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence

from msls.engine.checker import Checker
from msls.engine.target import InputSpec, Target
from msls.text.language import Text, UserError, advice
from msls.verify.cell_check import CellCheck
from msls.verify.execution import DEFAULT_TIMEOUT, Execution
from msls.verify.host.place import place_of
from msls.verify.host.session import Sessions
from msls.verify.outcome import CancelledError, Outcome, UnavailableError
from msls.verify.planning.plan import plan_cell
from msls.verify.results.static_matches import reproduced
from msls.verify.script_check import check_script

_MAX_CHECKED_FILES = 8

_STARTING = Text("starting MindSpore", "正在启动 MindSpore")
_INPUTS_NEED_A_CELL = advice(
    terminal=Text("--input needs a Cell: FILE::NAME", "--input 需要指定 Cell：FILE::NAME"),
    editor=Text(
        "`inputs` are for a Cell: give its `name`", "`inputs` 只适用于 Cell：请给出其 `name`"
    ),
)
_NEEDS_A_SCRIPT = advice(
    terminal=Text(
        "--steps and `-- ARGUMENT...` are for a script, not for a Cell",
        "--steps 和 `-- ARGUMENT...` 只适用于脚本，不适用于 Cell",
    ),
    editor=Text(
        "`steps` and `arguments` are for a script, not for a Cell",
        "`steps` 和 `arguments` 只适用于脚本，不适用于 Cell",
    ),
)


class Verifier:
    """`cancel` may be set from any thread. `progress` is told what is being done."""

    def __init__(
        self,
        checker: Checker,
        sessions: Sessions,
        cancel: threading.Event | None = None,
        progress: Callable[[Text], None] = lambda _: None,
    ) -> None:
        self.checker = checker
        self.sessions = sessions
        self.cancel = cancel or threading.Event()
        self.progress = progress

    def run(self, target: Target, inputs: Sequence[InputSpec] = ()) -> Outcome:
        """Raises UserError for a bad request, and CancelledError."""
        if inputs and target.name is None:
            raise UserError(_INPUTS_NEED_A_CELL)
        if target.name is not None and (target.arguments or target.steps):
            raise UserError(_NEEDS_A_SCRIPT)
        project = self.checker.workspace.project_of(target.path)
        project.files.read(target.path)
        if target.name is None and not target.arguments:
            target = target._replace(arguments=project.settings.arguments_of(target.path))
        outcome = Outcome(target, host=project.settings.host)
        try:
            place = place_of(project.settings, project.root)
            plan = target.name and plan_cell(self.checker, target, target.name, inputs)
            if self.cancel.is_set():
                raise CancelledError
            self.progress(_STARTING)
            patience = project.settings.timeout or DEFAULT_TIMEOUT
            with self.sessions.at(place, self.cancel, patience) as session:
                scripts = plan.scripts if plan else ()
                execution = Execution(
                    project, session, outcome, self.cancel, self.progress, scripts
                )
                if plan:
                    CellCheck(execution, plan).run()
                else:
                    check_script(execution)
        except UnavailableError as error:
            outcome.reason, outcome.needs = error.reason, error.needs
            outcome.log += error.log
        if outcome.faults:
            spans = (s for fault in outcome.faults for s in (fault.finding.span, *fault.trail))
            paths = list(dict.fromkeys((target.path, *(span.path for span in spans))))
            static = self.checker.check(paths[:_MAX_CHECKED_FILES]).values()
            findings = (finding for each in static for finding in each)
            outcome.confirmed = reproduced(project.files, findings, outcome.faults)
        return outcome

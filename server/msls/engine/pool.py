"""Does runs here, or in worker processes when there is enough to do."""

from __future__ import annotations

import gc
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar, Union

from msls.engine.garbage import collect_garbage_rarely, collect_last_run
from msls.engine.offers import Inquiry
from msls.engine.run import Conditions, Dependencies, RecordingReader, RunResult
from msls.project.files import Files
from msls.project.imports import ImportResolver
from msls.project.source import Source
from msls.project.workspace import Overview
from msls.syntax import tree

if TYPE_CHECKING:
    from msls.engine.analysis import Analysis

# Below this many runs, starting processes costs more than it saves.
_RUNS_WORTH_A_POOL = 8
_RUNS_IN_A_BATCH = 48
_MAX_DEFAULT_JOBS = 8


class Job(NamedTuple):
    """All that a process needs in order to do the runs of one project."""

    overview: Overview
    conditions: Conditions
    buffers: dict[Path, str]


# A file to run, or fixes to try.
Task = Union[Path, Inquiry]
SomeTask = TypeVar("SomeTask", bound=Task)


class Runner:
    # Called often. It may raise, to abandon the work.
    checkpoint: Callable[[], None] | None = None

    def __init__(self, job: Job, files: Files, resolver: ImportResolver) -> None:
        self._job = job
        self._files = files
        self._resolver = resolver

    def reader(self) -> RecordingReader:
        return RecordingReader(self._files, self._resolver, self._job.overview)

    def analysis(
        self,
        source: Source,
        focus: tree.Node | None = None,
        assumes_defaults: bool = False,
        reader: RecordingReader | None = None,
    ) -> Analysis:
        """A run that has not started. Runs that share a `reader` share their dependencies."""
        # Imported late: a check from the cache, and the server's start, need no interpreter.
        from msls.engine.analysis import Analysis
        from msls.interpreter.python.machine import Options

        if self.checkpoint:
            self.checkpoint()
        reader = reader or self.reader()
        reader.source(source.path)
        analysis = Analysis(source, reader, self._job.conditions, Options(assumes_defaults, focus))
        analysis.checkpoint = self.checkpoint
        return analysis

    def run(self, path: Path) -> RunResult:
        collect_last_run()
        reader = self.reader()
        if (source := reader.source(path)) is None:
            return RunResult([], [], reader.dependencies)
        return self.analysis(source, reader=reader).run()

    def do(self, task: Task) -> RunResult:
        if isinstance(task, Path):
            return self.run(task)
        from msls.engine.trial import answer

        return answer(self, task)


_runner: Runner | None = None


def _start_worker(job: Job) -> None:
    global _runner
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    collect_garbage_rarely()
    files = Files()
    files.buffers = {path: Source(path, text) for path, text in job.buffers.items()}
    _runner = Runner(job, files, ImportResolver(job.overview.root, files.entries))


def _end_with_parent() -> None:
    """A worker whose parent was killed would wait for work for ever."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _run_batch(tasks: Sequence[Task]) -> list[RunResult]:
    assert _runner is not None
    return [_runner.do(task) for task in tasks]


def default_jobs() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MAX_DEFAULT_JOBS)


def run_all(
    job: Job, runner: Runner, tasks: Sequence[SomeTask], jobs: int
) -> Iterator[tuple[SomeTask, RunResult]]:
    if jobs > 1 and len(tasks) >= _RUNS_WORTH_A_POOL:
        done: set[SomeTask] = set()
        try:
            for task, result in _run_in_pool(job, tasks, jobs):
                done.add(task)
                yield task, result
        except (OSError, NotImplementedError):
            pass  # Some containers have no semaphores, and so no pools.
        tasks = [task for task in tasks if task not in done]
    for task in tasks:
        yield task, runner.do(task)


def _run_in_pool(
    job: Job, tasks: Sequence[SomeTask], jobs: int
) -> Iterator[tuple[SomeTask, RunResult]]:
    """After a worker dies, each run that may have been under way is tried alone."""
    # Loaded before the fork, these are shared and not loaded again by each worker.
    import msls.syntax.lowering.statements  # noqa: F401
    from msls.engine.analysis import crash_finding
    from msls.engine.apis import api_of
    from msls.interpreter.models.registry import all_models
    from msls.rules import all_rules

    all_rules()
    all_models()
    api_of(job.conditions.release, job.conditions.installed).symbol("mindspore.nn.Cell")
    gc.freeze()
    left = dict.fromkeys(tasks)
    while left:
        for task, result in _until_a_worker_dies(job, list(left), jobs):
            del left[task]
            yield task, result
        for task in list(left)[: jobs * _RUNS_IN_A_BATCH]:
            alone = dict(_until_a_worker_dies(job, [task], 1))
            crash = crash_finding(_path_of(task), "a worker process", "the process died")
            del left[task]
            yield task, alone.get(task) or RunResult([crash], [], Dependencies())


def _path_of(task: Task) -> Path:
    return task if isinstance(task, Path) else task.offers[0].path


def _until_a_worker_dies(
    job: Job, tasks: Sequence[SomeTask], jobs: int
) -> Iterator[tuple[SomeTask, RunResult]]:
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, as_completed

    batches = list(_batches(tasks, jobs))
    pool = ProcessPoolExecutor(min(jobs, len(batches)), initializer=_start_worker, initargs=(job,))
    try:
        futures = {pool.submit(_run_batch, batch): batch for batch in batches}
        for future in as_completed(futures):
            yield from zip(futures.pop(future), future.result())
    except BrokenExecutor:
        return
    finally:
        pool.shutdown(cancel_futures=True)


def _batches(tasks: Sequence[SomeTask], jobs: int) -> Iterator[Sequence[SomeTask]]:
    """Neighbours import the same files, so they share their parsing in one batch.

    Batches shrink towards the end, so that the workers finish together.
    """
    while tasks:
        size = max(1, min(_RUNS_IN_A_BATCH, len(tasks) // (jobs * 2)))
        yield tasks[:size]
        tasks = tasks[size:]

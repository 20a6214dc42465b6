"""Does runs here, or in worker processes when there is enough to do."""

from __future__ import annotations

import gc
import os
import signal
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from msls.engine.garbage import collect_garbage_rarely, collect_last_run
from msls.engine.run import Conditions, Dependencies, RecordingReader, RunResult
from msls.project.files import Files
from msls.project.imports import ImportResolver
from msls.project.source import Source
from msls.project.workspace import Overview

# Below this many runs, starting processes costs more than it saves.
_RUNS_WORTH_A_POOL = 8
_RUNS_IN_A_BATCH = 48
_MAX_DEFAULT_JOBS = 8


class Job(NamedTuple):
    """All that a process needs in order to do the runs of one project."""

    overview: Overview
    conditions: Conditions
    buffers: dict[Path, str]


class Runner:
    def __init__(self, job: Job, files: Files, resolver: ImportResolver) -> None:
        self._job = job
        self._files = files
        self._resolver = resolver

    def reader(self) -> RecordingReader:
        return RecordingReader(self._files, self._resolver, self._job.overview)

    def run(self, path: Path) -> RunResult:
        # Imported late: when all results are cached, the interpreter is never loaded.
        from msls.engine.analysis import analyse

        collect_last_run()
        return analyse(path, self.reader(), self._job.conditions)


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


def _run_batch(paths: Sequence[Path]) -> list[RunResult]:
    assert _runner is not None
    return [_runner.run(path) for path in paths]


def default_jobs() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MAX_DEFAULT_JOBS)


def run_all(
    job: Job, runner: Runner, paths: Sequence[Path], jobs: int
) -> Iterator[tuple[Path, RunResult]]:
    if jobs > 1 and len(paths) >= _RUNS_WORTH_A_POOL:
        done: set[Path] = set()
        try:
            for path, result in _run_in_pool(job, paths, jobs):
                done.add(path)
                yield path, result
        except (OSError, NotImplementedError):
            pass  # Some containers have no semaphores, and so no pools.
        paths = [path for path in paths if path not in done]
    for path in paths:
        yield path, runner.run(path)


def _run_in_pool(job: Job, paths: Sequence[Path], jobs: int) -> Iterator[tuple[Path, RunResult]]:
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
    left = dict.fromkeys(paths)
    while left:
        for path, result in _until_a_worker_dies(job, list(left), jobs):
            del left[path]
            yield path, result
        for path in list(left)[: jobs * _RUNS_IN_A_BATCH]:
            alone = dict(_until_a_worker_dies(job, [path], 1))
            crash = crash_finding(path, "a worker process", "the process died")
            del left[path]
            yield path, alone.get(path) or RunResult([crash], [], Dependencies())


def _until_a_worker_dies(
    job: Job, paths: Sequence[Path], jobs: int
) -> Iterator[tuple[Path, RunResult]]:
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, as_completed

    batches = list(_batches(paths, jobs))
    pool = ProcessPoolExecutor(min(jobs, len(batches)), initializer=_start_worker, initargs=(job,))
    try:
        futures = {pool.submit(_run_batch, batch): batch for batch in batches}
        for future in as_completed(futures):
            yield from zip(futures.pop(future), future.result())
    except BrokenExecutor:
        return
    finally:
        pool.shutdown(cancel_futures=True)


def _batches(paths: Sequence[Path], jobs: int) -> Iterator[Sequence[Path]]:
    """Neighbours import the same files, so they share their parsing in one batch.

    Batches shrink towards the end, so that the workers finish together.
    """
    while paths:
        size = max(1, min(_RUNS_IN_A_BATCH, len(paths) // (jobs * 2)))
        yield paths[:size]
        paths = paths[size:]

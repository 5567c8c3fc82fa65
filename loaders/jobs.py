"""The one way of running independent jobs."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextvars import ContextVar
from functools import partial
from importlib.util import find_spec
from threading import Thread
from typing import TypeVar

from dendrograph.engine.errors import InputError
from dendrograph.engine.progress import listening, task

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")

_SMALL_BYTES = 10**8

_in_job = ContextVar("in_job", default=False)


def run_jobs(
    work: Callable[[Job], Outcome],
    jobs: Sequence[Job],
    description: str,
    scheduler: str | None = None,
    *,
    job_bytes: int = 0,
) -> list[Outcome]:
    """Return `work(job)` for each job, in order, on all local cores or on a Dask cluster.

    Local jobs are threads, so `work` should spend its time in kernels or numpy. For a cluster it
    must pickle. Each job carries its own seed. Jobs that a job starts run one after another.
    If a job takes `job_bytes` of memory, no more run here at once than fit.
    """
    outcomes = []
    with task(description, len(jobs)) as advance:
        calls = [partial(_as_job, work, job) for job in jobs]
        for outcome in _outcomes(calls, scheduler, job_bytes):
            outcomes.append(outcome)
            advance(1)
    return outcomes


def _as_job(work: Callable[[Job], Outcome], job: Job) -> Outcome:
    token = _in_job.set(True)
    try:
        with listening(None):
            return work(job)
    finally:
        _in_job.reset(token)


def _outcomes(
    calls: list[partial[Outcome]], scheduler: str | None, job_bytes: int
) -> Iterator[Outcome]:
    if _in_job.get() or (scheduler is None and len(calls) < 2):
        return (call() for call in calls)
    if scheduler is None:
        return _on_threads(calls, min(len(calls), _workers(job_bytes)))
    if not find_spec("distributed"):
        raise InputError("--scheduler needs Dask: pip install 'dendrograph[dask]'.")
    from dendrograph.loaders.dask_backend import on_cluster

    return on_cluster(calls, scheduler)


def _workers(job_bytes: int) -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    if (limit := os.environ.get("LOKY_MAX_CPU_COUNT", "")).isdecimal():
        cores = max(1, min(cores, int(limit)))
    if job_bytes <= _SMALL_BYTES:
        return cores
    from psutil import virtual_memory

    return max(1, min(cores, int(virtual_memory().available) // job_bytes))


def _on_threads(calls: list[partial[Outcome]], workers: int) -> Iterator[Outcome]:
    """The threads are daemons: after Ctrl-C, a `ThreadPoolExecutor` would wait for its jobs."""
    futures = [Future[Outcome]() for _ in calls]
    waiting = iter(list(zip(calls, futures, strict=True)))

    def serve() -> None:
        for call, future in waiting:
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(call())
                except BaseException as error:
                    future.set_exception(error)

    try:
        for _ in range(workers):
            Thread(target=serve, daemon=True).start()
        yield from (future.result() for future in futures)
    finally:
        for future in futures:
            future.cancel()

"""The one way of running independent jobs."""

import operator
from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from functools import partial
from importlib.util import find_spec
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
        return _on_threads(calls, job_bytes)
    if not find_spec("distributed"):
        raise InputError("--scheduler needs Dask: pip install 'dendrograph[dask]'.")
    from dendrograph.loaders.dask_backend import on_cluster

    return on_cluster(calls, scheduler)


def _on_threads(calls: list[partial[Outcome]], job_bytes: int) -> Iterator[Outcome]:
    """joblib's own threads answer only every 10 ms, and an executor's would outlast Ctrl-C."""
    from multiprocessing.pool import ThreadPool

    from joblib import cpu_count

    workers = min(len(calls), cpu_count())
    if job_bytes > _SMALL_BYTES:
        from psutil import virtual_memory

        workers = max(1, min(workers, virtual_memory().available // job_bytes))
    with ThreadPool(workers) as pool:
        yield from pool.imap(operator.call, calls)

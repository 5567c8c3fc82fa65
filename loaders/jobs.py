"""The one way of running independent jobs."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar
from functools import partial
from importlib.util import find_spec
from typing import Any, TypeVar

from dendrograph.engine.errors import InputError
from dendrograph.engine.progress import listening, task

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")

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
        yield from (call() for call in calls)
        return
    from joblib import Parallel, cpu_count, delayed

    workers = -1
    if job_bytes > 10**8:
        from psutil import virtual_memory

        workers = max(1, min(cpu_count(), virtual_memory().available // job_bytes))
    # The calls take no arguments: joblib would scatter large ones to the workers, and what was
    # scattered is lost for good with its worker.
    with _backend(scheduler) as backend:
        parallel = Parallel(workers, backend=backend, batch_size=1, return_as="generator")
        yield from parallel(delayed(call)() for call in calls)


def _backend(scheduler: str | None) -> AbstractContextManager[Any]:
    if scheduler is None:
        return nullcontext("threading")
    if not find_spec("distributed"):
        raise InputError("--scheduler needs Dask: pip install 'dendrograph[dask]'.")
    from dendrograph.loaders.dask_backend import dask_backend

    return dask_backend(scheduler)

"""The one way of running independent jobs."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from joblib import Parallel, delayed

from dendrograph.engine.progress import task

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")


def run_jobs(
    work: Callable[[Job], Outcome],
    jobs: Sequence[Job],
    description: str,
    scheduler: str | None = None,
) -> list[Outcome]:
    """Return `work(job)` for each job, in order, on all local cores or on a Dask cluster.

    `work` must pickle, and each job must carry its own seed.
    """
    outcomes = []
    with task(description, len(jobs)) as advance:
        parallel = Parallel(n_jobs=-1, prefer="threads", return_as="generator")
        for outcome in parallel(delayed(work)(job) for job in jobs):
            outcomes.append(outcome)
            advance(1)
    return outcomes

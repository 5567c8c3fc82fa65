"""Jobs on a Dask cluster."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future
from typing import Any

from distributed import Client, KilledWorker
from distributed.comm import get_address_host_port
from joblib import Parallel, delayed
from joblib._dask import DaskDistributedBackend

from dendrograph.engine.errors import DendrographError, InputError

WAIT_SECONDS = 10


class _Backend(DaskDistributedBackend):  # type: ignore[misc]
    def effective_n_jobs(self, n_jobs: int) -> int:
        """With a count of 1, joblib would run the jobs here and not on the cluster."""
        return max(2, int(super().effective_n_jobs(n_jobs)))

    def submit(self, func: Any, callback: Callable[[Any], None]) -> Future[Any]:
        """Report a job that Dask gave up on. joblib would wait for it for ever."""
        future: Future[Any] = super().submit(func, callback)
        future.add_done_callback(
            lambda _: callback(error) if (error := future.exception()) else None
        )
        return future


def on_cluster(calls: Iterable[Callable[[], Any]], scheduler: str) -> Iterator[Any]:
    """Yield the outcome of each call, in order.

    The calls take no arguments: joblib would scatter large ones to the workers, and what was
    scattered is lost for good with its worker.
    """
    try:
        if not scheduler.startswith("inproc://"):  # A client made with a bad one hangs at exit.
            get_address_host_port(scheduler)
    except ValueError:
        raise InputError(f"--scheduler is {scheduler!r}. Give it as tcp://HOST:8786.") from None
    try:
        client = Client(scheduler, timeout=WAIT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise DendrographError(
            f"No Dask scheduler answers at {scheduler} ({error}). Start one, or give its address "
            "as tcp://HOST:8786."
        ) from None
    with client:
        try:
            backend = _Backend(client=client, wait_for_workers_timeout=WAIT_SECONDS)
            parallel = Parallel(-1, backend=backend, batch_size=1, return_as="generator")
            yield from parallel(delayed(call)() for call in calls)
        except TimeoutError:
            raise DendrographError(
                f"The Dask cluster at {scheduler} has no workers. Start some."
            ) from None
        except KilledWorker:
            raise DendrographError(
                f"Workers of the Dask cluster at {scheduler} keep dying on one job. Give each "
                "more memory, and see their logs."
            ) from None
        except CancelledError:
            raise DendrographError(
                f"The Dask cluster at {scheduler} was lost, or cancelled the work. Run it again."
            ) from None

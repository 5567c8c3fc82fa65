"""Jobs on local threads, and on a real Dask cluster."""

import os
import signal
import socket
import threading
import time
from functools import partial

import numpy as np
import pytest
from distributed import LocalCluster

import dendrograph as dg
from dendrograph.loaders import dask_backend
from dendrograph.loaders.jobs import run_jobs
from dendrograph.loaders.stability import replicates


@pytest.fixture(scope="module")
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as started:
        yield started


def test_local_jobs_come_back_in_order_and_inner_ones_stay_on_their_thread():
    def outer(number):
        time.sleep(0.01 * (number % 3))
        threads = run_jobs(lambda _: threading.get_ident(), range(4), "inner")
        return number, set(threads) == {threading.get_ident()}

    assert run_jobs(outer, range(9), "outer") == [(number, True) for number in range(9)]


def test_a_cluster_gives_the_local_result(cluster, monkeypatch):
    table = np.random.default_rng(0).integers(3, size=(14, 6))
    run = partial(dg.stability, table, bootstrap=120, noise=0.1, subsample=60, multiscale=30)
    local = run()
    monkeypatch.setattr(replicates, "_BATCH_DISTANCES", 300)
    remote = run(scheduler=cluster.scheduler_address)
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    alone = run()
    for scheme in local.collections:
        assert local.support_rows(scheme) == remote.support_rows(scheme)
        assert local.support_rows(scheme) == alone.support_rows(scheme)


def test_a_worker_is_lost_on_the_way(cluster, tmp_path):
    def work(job):
        number, values = job
        if number == 7 and not (tmp_path / "killed").exists():
            (tmp_path / "killed").write_text(str(os.getpid()))
            os.kill(os.getpid(), signal.SIGTERM)
            time.sleep(5)
        return os.getpid(), values.sum()

    jobs = [(number, np.full(1000, number)) for number in range(20)]
    workers, sums = zip(*run_jobs(work, jobs, "test", cluster.scheduler_address), strict=True)
    assert sums == tuple(range(0, 20_000, 1000))
    assert workers[7] != int((tmp_path / "killed").read_text())
    assert os.getpid() not in workers


def test_a_job_that_kills_every_worker_is_reported(cluster):
    with pytest.raises(dg.DendrographError, match="keep dying"):
        run_jobs(lambda _: os._exit(1), [0], "test", cluster.scheduler_address)


def test_errors_of_a_job_come_back_as_they_are(cluster):
    def work(_):
        raise dg.InputError("As raised.")

    with pytest.raises(dg.InputError, match="As raised"):
        run_jobs(work, range(3), "test", cluster.scheduler_address)


def test_a_scheduler_that_is_down(monkeypatch):
    monkeypatch.setattr(dask_backend, "WAIT_SECONDS", 0.3)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(dg.DendrographError, match="No Dask scheduler answers"):
            run_jobs(abs, [1], "test", f"tcp://127.0.0.1:{unused.getsockname()[1]}")


@pytest.mark.parametrize("address", ["", "8786", "tcp://127.0.0.1", "http://127.0.0.1:port"])
def test_what_is_no_address_is_refused_at_once(address):
    with pytest.raises(dg.InputError, match="tcp://HOST:8786"):
        run_jobs(abs, [1], "test", address)

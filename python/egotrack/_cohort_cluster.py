"""The Dask cluster that a cohort runs on."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from egotrack._errors import Error

_LOCAL_SETTINGS = {
    # A worker holds no task but the one that it runs, so none waits behind a long one while another worker is idle.
    "distributed.scheduler.worker-saturation": 1.0,
    "distributed.scheduler.work-stealing-interval": "250ms",
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
    # The work is in child processes. Dask's watch over its own would only take their cores.
    "distributed.worker.profile.enabled": False,
    "distributed.admin.tick.interval": "1s",
    "distributed.admin.system-monitor.interval": "10s",
}


@contextmanager
def connected(scheduler: Any, workers: int | None, threads: int) -> Iterator[Any]:
    """A client of the scheduler at an address or in a cluster object, or else of new processes on this machine."""
    try:
        import dask.config
        from dask.system import CPU_COUNT
        from distributed import Client, LocalCluster
    except ImportError as error:
        raise Error("A cohort needs Dask. Install the package `distributed`, with conda or pip.") from error

    if scheduler is not None:
        try:
            client = Client(scheduler, set_as_default=False)
        except (OSError, ValueError) as error:
            raise Error(f"The scheduler at {scheduler} cannot be reached: {error}. Check its address.") from error
        with client:
            yield client
        return

    with (
        dask.config.set(_LOCAL_SETTINGS),
        LocalCluster(
            n_workers=0,
            threads_per_worker=1,
            memory_limit=0,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
            silence_logs=logging.CRITICAL,
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        cluster.scale(workers or max(1, CPU_COUNT // threads))  # They start while the first wearer is scanned.
        yield client

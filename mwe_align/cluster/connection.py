"""A client of a Dask cluster, with the cluster's failures told in one line."""

import asyncio
import logging
import warnings
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from mwe_align import __version__
from mwe_align.base.errors import InputError, install_command, notices
from mwe_align.base.garbage import reuse_small_blocks
from mwe_align.base.parallel import available_cores
from mwe_align.base.settings import Analysis, language_code
from mwe_align.formats.reading import is_url, split_chain

if TYPE_CHECKING:
    from distributed import Client

LOCAL = "local"
_SECONDS_TO_CONNECT = 4


@contextmanager
def connect(address: str, jobs: int | None) -> Iterator["Client"]:
    """The cluster at `address` or, for "local", `jobs` worker processes that end with the block."""
    try:
        import distributed
        import fsspec  # noqa: F401 (the workers read through it)
    except ImportError:
        raise InputError(f"--scheduler needs an extra; {install_command('cluster')}") from None
    with ExitStack() as stack:
        stack.enter_context(_without_dask_messages())
        if address == LOCAL:
            client = stack.enter_context(distributed.Client(stack.enter_context(_local_cluster(jobs))))
        else:
            client = stack.enter_context(_join(address))
            _check_workers(client, address)
        try:
            # Dask has its workers give back all but tiny blocks, so each new array costs page faults.
            # The cure cannot be undone, so it is only for workers that end with this run.
            if address == LOCAL:
                client.run(reuse_small_blocks, on_error="ignore")
            yield client
        except distributed.KilledWorker as error:
            raise InputError(
                f"{error.allowed_failures + 1} workers died on one part of the input, most likely for lack "
                "of memory; see their logs, and give each more memory or fewer threads"
            ) from None
        except Exception as error:
            lost = isinstance(error, CancelledError | distributed.comm.CommClosedError)
            if not lost and client.status == "running":
                raise
            raise InputError(f"{address}: lost the scheduler; see its log, and run again") from None


def worker_path(path: str) -> str:
    """`path` as a worker must spell it, since its working folder is not the client's."""
    if is_url(path):
        file, way = split_chain(path)
        return f"{file}::{worker_path(way[2:])}" if way else path
    if path == "-" or Path(path).is_fifo() or Path(path).is_char_device():
        raise InputError(
            f"{'stdin' if path == '-' else path}: a cluster's workers cannot read a stream; "
            "save it where they can, or leave out --scheduler"
        )
    return str(Path(path).absolute())


def worker_analysis(analysis: Analysis) -> Analysis:
    """The settings with a model's or a language's folder as a worker must spell it."""
    if analysis.model and Path(analysis.model).exists():
        analysis = replace(analysis, model=worker_path(analysis.model))
    return replace(analysis, lang=language_code(analysis.lang))


@contextmanager
def _without_dask_messages() -> Iterator[None]:
    """Dask logs tracebacks for what it recovers from, and for what it also raises."""
    loggers = [
        logging.getLogger(name) for name in ("distributed", "distributed.client", "tornado", "asyncio")
    ]
    with ExitStack() as stack:
        stack.enter_context(warnings.catch_warnings())
        warnings.filterwarnings("ignore", module="distributed")
        for logger in loggers:
            stack.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.CRITICAL + 1)
        yield


def _local_cluster(jobs: int | None) -> Any:
    from distributed import LocalCluster

    return LocalCluster(
        n_workers=jobs or available_cores(),
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",  # Dask serves HTTP even with no dashboard, by default to every host
        scheduler_kwargs={"dashboard": False},
        silence_logs=logging.CRITICAL + 1,
    )


def _join(address: str) -> "Client":
    from distributed import Client

    if not address.strip():
        raise InputError("--scheduler is empty; give an address such as tcp://HOST:8786, or `local`")
    # Dask's own timeout leaves out the handshake, so a client would wait for ever on some other service.
    try:
        kind = asyncio.run(asyncio.wait_for(_kind_of_server(address), _SECONDS_TO_CONNECT))
    except Exception as error:  # what another service says can fail to parse in any way
        kind = None
        cause = "" if isinstance(error, OSError | MemoryError) else f" ({error})".replace("\n", " ")
    else:
        cause = f" (this is a {kind})"
    if kind != "Scheduler":
        raise InputError(
            f"--scheduler {address}: no Dask scheduler answered{cause}; "
            "give the address that `dask scheduler` prints, such as tcp://HOST:8786, or `local`"
        )
    return Client(address)


async def _kind_of_server(address: str) -> Any:
    from distributed import Security, rpc

    async with rpc(address, connection_args=Security().get_connection_args("client")) as server:
        return (await server.identity())["type"]


def _check_workers(client: "Client", address: str) -> None:
    if not client.nthreads():
        notices.warning(f"waiting for a worker; start one with: dask worker {address}")
        client.wait_for_workers(1)
    # Tasks name this package's functions, and the scheduler unpacks them too.
    versions = client.run(resolve_name, "mwe_align:__version__", on_error="return")
    try:
        versions[address] = client.run_on_scheduler(resolve_name, "mwe_align:__version__")
    except ImportError as error:
        versions[address] = error
    for place, version in versions.items():
        if isinstance(version, ImportError) or (isinstance(version, str) and version != __version__):
            found = f"mwe-align {version}" if isinstance(version, str) else "no mwe-align"
            raise InputError(
                f"{place}: has {found}; install version {__version__}, with the extra `cluster`, "
                "on the scheduler and on every worker"
            )

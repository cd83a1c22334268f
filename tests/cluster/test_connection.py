import os
import socket
import sys
import threading

import pytest

from mwe_align import InputError
from mwe_align.cluster import connection
from mwe_align.cluster.connection import connect, worker_path


@pytest.fixture
def impatient(monkeypatch):
    pytest.importorskip("distributed", reason="needs the extra cluster")
    monkeypatch.setattr(connection, "_SECONDS_TO_CONNECT", 1)


def test_work_runs_in_the_clusters_own_processes(cluster):
    with connect(cluster.address, None) as client:
        assert client.submit(os.getpid).result() in {worker.pid for worker in cluster.workers.values()}
    assert len(cluster.client.nthreads()) == 2


def test_only_workers_that_we_start_have_their_allocator_changed(cluster, monkeypatch, tmp_path):
    monkeypatch.setattr(connection, "reuse_small_blocks", lambda: (tmp_path / str(os.getpid())).touch())
    with connect(cluster.address, None) as client:
        client.submit(os.getpid).result()
    assert not list(tmp_path.iterdir())
    with connect("local", 1) as client:
        worker = client.submit(os.getpid).result()
    assert [path.name for path in tmp_path.iterdir()] == [str(worker)]


@pytest.mark.parametrize("listening", [False, True])
def test_no_scheduler_at_the_address(impatient, listening):
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        if listening:
            held.listen()
        address = f"tcp://127.0.0.1:{held.getsockname()[1]}"
        with pytest.raises(InputError, match=f"{address}: no Dask scheduler answered"), connect(address, 1):
            pass


def test_the_address_of_a_worker_or_of_the_dashboard(cluster, impatient):
    dashboard = f"127.0.0.1:{cluster.client.scheduler_info()['services']['dashboard']}"
    for address in dashboard, next(iter(cluster.client.nthreads())):
        with pytest.raises(InputError, match="no Dask scheduler answered"), connect(address, 1):
            pass


@pytest.mark.parametrize("address", ["", "tcp://127.0.0.1:port", "nonsense://127.0.0.1:1"])
def test_a_malformed_address(impatient, address):
    with pytest.raises(InputError, match="such as tcp://HOST:8786, or `local`"), connect(address, 1):
        pass


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r'pip install "\.\[cluster\]"'), connect("local", 1):
        pass


def test_another_version_on_the_cluster_is_refused(cluster, monkeypatch):
    monkeypatch.setattr(connection, "__version__", "99")
    with pytest.raises(InputError, match="install version 99"), connect(cluster.address, None):
        pass


def test_waiting_for_a_worker_then_losing_the_scheduler(new_cluster, caplog):
    own = new_cluster()
    starter = threading.Timer(0.5, own.fill, [1])
    starter.start()
    with pytest.raises(InputError, match="lost the scheduler"), connect(own.address, None) as client:
        starter.join()
        own.scheduler.kill()
        own.scheduler.wait()
        client.submit(os.getpid).result()
    assert "waiting for a worker" in caplog.text


def test_paths_for_workers(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert worker_path("a.txt") == str(tmp_path / "a.txt")
    assert worker_path("s3://bucket/a.txt") == "s3://bucket/a.txt"
    with pytest.raises(InputError, match="stdin: a cluster's workers cannot read a stream"):
        worker_path("-")

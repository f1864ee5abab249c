"""A real Dask scheduler and two worker processes, on loopback."""

import shutil
import subprocess
import sys
import threading

import pytest

from egoview import Project
from tests.video.numbered import write_numbered

distributed = pytest.importorskip("distributed")
# Dask closes its sockets some time after its client.
pytestmark = pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning")


@pytest.fixture
def cluster(tmp_path):
    def start(*arguments):
        command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
        return subprocess.Popen([*command, "--scheduler-file", tmp_path / "scheduler.json"], stderr=subprocess.DEVNULL)

    local = ["--dashboard-address", "127.0.0.1:0"]
    processes = [start("scheduler", "--port", "0", *local)]
    processes += [start("worker", "--nthreads", "1", "--no-nanny", *local) for _ in range(2)]
    try:
        with distributed.Client(scheduler_file=str(tmp_path / "scheduler.json"), timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
            yield client, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_gives_the_local_result_even_when_a_worker_is_killed(cluster, analysed_path, tmp_path):
    client, workers = cluster
    with Project.open(analysed_path) as project:
        for index in range(6):
            write_numbered(tmp_path / f"{index}.mp4", 150, first_number=150 * index)
            project.add_videos(tmp_path / f"{index}.mp4")
    shutil.rmtree(analysed_path / "cache")
    local_path = shutil.copytree(analysed_path, tmp_path / "local.egoview")
    killed = threading.Event()

    def kill_a_busy_worker(_):
        busy = client.processing()
        if not killed.is_set() and len(busy) == 2 and all(busy.values()):
            workers[0].kill()
            killed.set()

    with Project.open(analysed_path) as spread, Project.open(local_path) as local:
        spread.analyze(scheduler=client.scheduler.address, progress=kill_a_busy_worker)
        local.analyze()
        assert killed.is_set()
        assert spread.clusters(8) == local.clusters(8)

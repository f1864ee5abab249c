"""A real Dask scheduler and two worker processes, on loopback."""

import shutil
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

from egoview import Project
from tests.video.faults import install_failing_hardware, write_damaged, write_large
from tests.video.numbered import write_numbered

distributed = pytest.importorskip("distributed")
# Dask closes its sockets some time after its client.
pytestmark = pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning")


@pytest.fixture
def cluster(tmp_path):
    def start(*arguments):
        command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
        command += ["--scheduler-file", tmp_path / "scheduler.json"]
        return subprocess.Popen(command, cwd=Path(__file__).parents[2], stderr=subprocess.DEVNULL)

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


def test_workers_report_damage_and_fall_back_from_hardware(cluster, analysed_path, tmp_path):
    client, _ = cluster

    def install(dask_worker):
        dask_worker.failures = install_failing_hardware(setattr, RuntimeError("lost"))

    client.run(install)
    with Project.open(analysed_path) as project:
        project.add_videos([write_large(tmp_path / "large.mp4"), write_damaged(tmp_path / "bad.mp4", (4, 20))])
    outcomes = []
    for device, scheduler in (("cpu", None), ("cpu", client.scheduler.address), ("auto", client.scheduler.address)):
        with Project.open(shutil.copytree(analysed_path, tmp_path / f"{len(outcomes)}.egoview")) as project:
            [problem] = project.analyze(device=device, scheduler=scheduler).problems
            outcomes.append(project.analysis.embedding)
        assert "bad.mp4 is damaged from 4.0 to 20.0 s" in problem
        assert np.array_equal(outcomes[0], outcomes[-1])
        assert any(client.run(lambda dask_worker: dask_worker.failures).values()) == (device == "auto")

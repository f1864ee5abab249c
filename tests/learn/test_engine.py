import shutil
import threading

import pytest
import torch

from egoview.errors import Cancelled, InputError
from egoview.learn import choose_device
from egoview.learn.engine import Engine, one_thread

without_gpu = pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine without a usable GPU")


@pytest.fixture
def two_threads():
    before = torch.get_num_threads()
    torch.set_num_threads(2)
    yield
    torch.set_num_threads(before)


@pytest.mark.parametrize("name", ["gpu", "", "cuda:", "cuda:x", "cuda:99"])
def test_an_unknown_or_absent_device_is_refused(name):
    with pytest.raises(InputError, match="device"):
        choose_device(name)


@without_gpu
@pytest.mark.parametrize("present", [False, True])
def test_advice_is_given_only_when_an_nvidia_gpu_goes_unused(monkeypatch, present):
    monkeypatch.setattr(shutil, "which", lambda _: "nvidia-smi" if present else None)
    device = choose_device()
    assert device.name == "cpu"
    assert ("NVIDIA GPU is unused because" in device.advice) == present
    assert choose_device("cpu").advice == ""


@pytest.mark.parametrize(("fits", "result", "said"), [(5, ("cuda", 5), "smaller batches"), (0, ("cpu", 3), "the CPU")])
def test_a_full_gpu_gives_way_to_smaller_batches_and_then_the_cpu(fits, result, said):
    engine = Engine("cuda")

    def work():
        size = engine.batch(cpu=3, gpu=20)
        if engine.device.type == "cuda" and size > fits:
            raise torch.OutOfMemoryError("CUDA out of memory.")
        return engine.device.type, size

    assert engine.run(work) == result
    assert [said in note for note in engine.notes] == [True]


def test_other_errors_are_not_retried():
    engine = Engine("cuda")
    with pytest.raises(RuntimeError, match="size"):
        engine.run(lambda: torch.ones(2) + torch.ones(3))
    assert engine.notes == []


def test_jobs_run_side_by_side_on_one_thread_each_and_report_from_the_caller(two_threads):
    meeting, reporters = threading.Barrier(2), set()

    def job(report):
        meeting.wait(10)
        report(1)
        return torch.get_num_threads()

    assert Engine("cpu").side_by_side([job, job], lambda _: reporters.add(threading.current_thread())) == [1, 1]
    assert reporters == {threading.current_thread()}
    assert torch.get_num_threads() == 2


def test_cancelling_stops_every_job_and_leaves_no_thread(two_threads):
    def endless(report):
        while True:
            report(0.5)

    def cancel(_):
        raise Cancelled

    before = threading.active_count()
    with pytest.raises(Cancelled):
        Engine("cpu").side_by_side([endless] * 3, cancel)
    assert threading.active_count() == before


def test_the_callers_thread_count_is_given_back(two_threads):
    with one_thread():
        assert torch.get_num_threads() == 1
    assert torch.get_num_threads() == 2

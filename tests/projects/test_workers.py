import errno
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import closing

import numpy as np
import psutil
import pytest

from fitbench.datasets import dataset
from fitbench.engine.core.errors import InputError
from fitbench.engine.data.evaluation_methods import CrossValidation
from fitbench.engine.data.files import read_table
from fitbench.engine.recipe import Recipe
from fitbench.engine.runner import run
from fitbench.engine.studies.experiment.design import DataSet, Experiment
from fitbench.engine.studies.experiment.running import run_experiment
from fitbench.engine.workers.cluster import Cluster
from fitbench.engine.workers.processes import Processes

CREDIT = read_table(dataset("credit-g"))


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.fixture
def scheduler(tmp_path):
    """A real scheduler's address, and its two workers."""

    def start(kind, *options):
        where = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
        command = [sys.executable, "-m", f"distributed.cli.dask_{kind}", *where, *options]
        return subprocess.Popen([*command, "--scheduler-file", file], stderr=subprocess.DEVNULL)

    file = tmp_path / "scheduler.json"
    started = [start("scheduler", "--port", "0")]
    started += [start("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
    try:
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        yield json.loads(file.read_text())["address"], started[1:]
    finally:
        for process in started:
            process.kill()
            process.wait()


def test_a_cluster_gives_the_local_results_until_its_last_worker_dies(scheduler, monkeypatch):
    (address, workers), recipe = scheduler, Recipe(test=CrossValidation(repeats=5))
    cluster, expected = Cluster(address), run(CREDIT, recipe).predictions.shares

    def kill_one(activity, share):
        if share > 0.2:
            workers[0].kill()

    try:
        wait_until(lambda: len(set(cluster.run([(os.getpid,)] * 20, lambda done: None))) == 2)
        assert np.array_equal(run(CREDIT, recipe, cluster).predictions.shares, expected)
        here, there = (Experiment((DataSet("vote", "vote"),), (recipe,)) for _ in range(2))
        run_experiment(here)
        run_experiment(there, cluster)
        assert np.array_equal(*(each.cell(0, 0).scores["accuracy"] for each in (here, there)))
        assert np.array_equal(run(CREDIT, recipe, cluster, kill_one).predictions.shares, expected)
        assert workers[0].wait(5)
        monkeypatch.setattr("fitbench.engine.workers.cluster.RESTART_SECONDS", 0.1)
        with pytest.raises(InputError, match="lost them"):
            cluster.run([(os._exit, 9), (time.sleep, 60)], lambda done: None)
    finally:
        cluster.close()


def test_an_unreachable_scheduler_gets_a_message():
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="does not answer"):
            run(CREDIT, Recipe(), Cluster(f"tcp://127.0.0.1:{unanswered.getsockname()[1]}"))


def test_a_killed_worker_fails_its_run_and_the_next_one_works():
    workers = Processes(2)
    try:
        with pytest.raises(InputError, match="killed or ran out of memory"):
            workers.run([(os._exit, 9)], lambda done: None)
        assert run(CREDIT, Recipe(), workers).scores.correct == 705
    finally:
        workers.close()


def test_processes_do_without_a_temporary_folder(tmp_path, monkeypatch):
    def rows():
        return workers.run([(len, CREDIT)] * 2, lambda done: None)

    def disk_full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    folder = tmp_path / "temp"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    with closing(Processes(1)) as workers:
        with monkeypatch.context() as full:
            full.setattr(np, "save", disk_full)
            assert rows() == [1000, 1000]
        assert rows() == [1000, 1000]
        next(folder.rglob("values.npy")).unlink()
        assert rows() == [1000, 1000]
        shutil.rmtree(folder)
        assert rows() == [1000, 1000]


OWNER = """
import os, time
from fitbench.engine.workers.processes import Processes
workers = Processes(1)
print(*workers.run([(os.getpid,)], lambda done: None), flush=True)
workers.run([(time.sleep, 600)], lambda done: None)
"""


def test_workers_end_when_their_owner_is_killed():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-c", OWNER], **pipes) as owner:
        worker = psutil.Process(int(owner.stdout.readline()))
        owner.kill()
    wait_until(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)

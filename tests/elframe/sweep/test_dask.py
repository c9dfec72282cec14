"""Sweeps on a real Dask scheduler and workers, each a process on loopback with its own home."""

import json
import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import elframe
from elframe import ElframeError

distributed = pytest.importorskip("distributed")


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)


@pytest.fixture
def start(tmp_path):
    """Starts a Dask command in a folder of its own, and ends it with the test."""
    processes = []

    def start(*arguments, **variables):
        (folder := tmp_path / f"machine-{len(processes)}").mkdir()
        command = [sys.executable, "-m", "dask", *map(str, arguments), "--host", "127.0.0.1"]
        variables = os.environ | {"ELFRAME_HOME": str(folder)} | variables
        processes.append(subprocess.Popen([*command, "--no-dashboard"], cwd=folder, env=variables))
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.wait()


@pytest.fixture
def address(start, tmp_path):
    file = tmp_path / "scheduler.json"
    start("scheduler", "--port", 0, "--dashboard-address", "127.0.0.1:0", "--scheduler-file", file)
    wait_for(lambda: file.exists() and file.read_text().endswith("}"))
    return json.loads(file.read_text())["address"]


def test_a_sweep_that_loses_a_worker_scores_as_a_local_one(start, address, tmp_path):
    workers = [start("worker", address, "--nthreads", 1, "--no-nanny") for _ in range(2)]
    with distributed.Client(address) as client:
        client.wait_for_workers(2, timeout=120)
    elframe.export(data := tmp_path / "data", env="toy", games=8, rules=20)
    gate = tmp_path / "gate"
    sweep = {"env": "toy", "solver": f"guess:noise=0.2,gate={gate}", "seeds": 3, "threads": 1}
    with ThreadPoolExecutor() as background:
        pending = background.submit(elframe.compare, **sweep, data=data, scheduler=address)
        try:
            wait_for(lambda: pending.done() or len(list(tmp_path.glob("gate.*"))) == 2)
            # Both workers are halfway through a run, and the next ones cannot lean on our disk.
            moved = data.rename(tmp_path / "moved")
            workers[0].kill()
            workers[0].wait()
        finally:
            gate.mkdir()
        remote = pending.result(timeout=120)
    assert remote.failures == {}
    assert len(list(tmp_path.glob("gate.*"))) == 4  # The lost run was started again.
    assert len(elframe.list_runs()) == 3
    local = elframe.compare(**sweep, data=moved, fresh=True)
    assert [run.scores for run in remote.rows[0].runs] == [r.scores for r in local.rows[0].runs]


def test_a_worker_with_other_versions_is_refused(start, address, tmp_path, toy_plugin):
    site = shutil.copytree(Path(toy_plugin.__file__).parent, tmp_path / "site")
    [metadata] = site.glob("*.dist-info/METADATA")
    metadata.write_text(metadata.read_text().replace("Version: 1.0", "Version: 2.0"))
    start("worker", address, "--nthreads", 1, "--no-nanny", PYTHONPATH=str(site))
    with pytest.raises(ElframeError, match=r"elframe_toy is 2\.0 there and 1\.0 here"):
        elframe.compare(env="toy", solver="guess", scheduler=address)


def test_an_address_that_is_no_scheduler_is_named():
    with pytest.raises(ElframeError, match="Cannot reach a Dask scheduler at nonsense://"):
        elframe.compare(env="toy", solver="guess", scheduler="nonsense://")

"""Sweeps on a real Dask scheduler and workers, each a process on loopback with its own home."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import elframe
from elframe import ElframeError
from elframe.sweep import dask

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

    start.processes = processes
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


def is_alive(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


def test_a_sweep_that_loses_a_worker_scores_as_a_local_one(start, address, tmp_path, monkeypatch):
    packed, pack = [], dask._Parcel.of
    monkeypatch.setattr(dask._Parcel, "of", lambda folder: packed.append(folder) or pack(folder))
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
    assert (remote.failures, packed) == ({}, [data])
    assert len(list(tmp_path.glob("gate.*"))) == 4  # The lost run was started again.
    assert len(elframe.list_runs()) == 3
    local = elframe.compare(**sweep, data=moved, fresh=True)
    assert [run.scores for run in remote.rows[0].runs] == [r.scores for r in local.rows[0].runs]


def test_a_worker_is_judged_by_what_is_on_its_disk_now(start, address, tmp_path, toy_plugin):
    site = shutil.copytree(Path(toy_plugin.__file__).parent, tmp_path / "site")
    [metadata] = site.glob("*.dist-info/METADATA")
    originals = {path: path.read_text() for path in (metadata, site / "elframe_toy.py")}
    for path, text in originals.items():
        path.write_text(text.replace("Version: 1.0", "Version: 2.0").replace("Four", "4"))
    start("worker", address, "--nthreads", 1, "--no-nanny", PYTHONPATH=str(site))
    sweep = {"env": "toy", "solver": "guess", "games": 2, "scheduler": address}
    with pytest.raises(ElframeError, match=r"toy is 2\.0 there and 1\.0 here; the source of"):
        elframe.compare(**sweep)
    for path, text in originals.items():
        path.write_text(text)
    assert elframe.compare(**sweep).failures == {}


def test_a_cell_stops_with_its_sweep_and_losses_are_said_plainly(start, address, tmp_path):
    command = [sys.executable, "-c", "from elframe_cli.main import main; main()", "compare"]
    command += ["--env", "toy", "--games", "4", "--solver", f"guess:gate={tmp_path}/gate"]

    def sweep():
        return subprocess.Popen(
            [*command, "--scheduler", address],
            stderr=subprocess.PIPE,
            text=True,
            # A shell makes what it starts in the background ignore Ctrl-C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )

    def cell():
        wait_for(lambda: any(tmp_path.glob("gate.*")))
        (mark := next(tmp_path.glob("gate.*"))).unlink()
        return int(mark.suffix[1:])

    worker = start("worker", address, "--nthreads", 1, "--no-nanny")
    start.processes.append(interrupted := sweep())
    pid = cell()
    interrupted.send_signal(signal.SIGINT)
    assert "Traceback" not in interrupted.communicate(timeout=60)[1]
    assert interrupted.returncode == 130
    wait_for(lambda: not is_alive(pid))

    start.processes.append(abandoned := sweep())
    cell()
    worker.kill()
    assert "has no worker" in abandoned.stderr.readline()
    start.processes[0].kill()
    [last_words] = abandoned.communicate(timeout=60)[1].splitlines()
    assert last_words.startswith(f"Error: Lost the Dask scheduler at {address}.")


def test_an_address_that_is_no_scheduler_is_named():
    with pytest.raises(ElframeError, match="Cannot reach a Dask scheduler at nonsense://"):
        elframe.compare(env="toy", solver="guess", scheduler="nonsense://")

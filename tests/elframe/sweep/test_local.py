"""How cores are shared, and the life of a cell's process."""

import subprocess
import sys
import time
from types import SimpleNamespace

import pytest

from elframe.sweep.local import Shares


def stored(threads):
    return SimpleNamespace(record=SimpleNamespace(created="", hardware={("cpu", threads)}))


@pytest.mark.parametrize(
    ("cells", "jobs", "threads", "earlier", "expected"),
    [
        (1, None, None, [], Shares(1, None)),
        (2, None, None, [], Shares(2, 8)),
        (9, None, None, [], Shares(4, 4)),
        (9, None, None, [16], Shares(1, 16)),
        (9, None, None, [64], Shares(4, 4)),
        (9, None, 8, [16], Shares(2, 8)),
        (9, 8, None, [16], Shares(8, 2)),
    ],
)
def test_a_sweep_keeps_the_threads_of_its_stored_runs_unless_told(
    monkeypatch, cells, jobs, threads, earlier, expected
):
    monkeypatch.setenv("OMP_NUM_THREADS", "16")
    runs = list(map(stored, earlier))
    assert (shares := Shares.of(cells, jobs, threads, runs)) == expected
    assert [shares.would_give(run) for run in runs] == [n == expected.threads for n in earlier]


def test_a_cell_never_waits_on_its_input_and_ends_when_nobody_listens(tmp_path):
    settings = '{"env": "toy", "solver": "guess", "games": 2, "options": {"solver.gate": "gate"}}'
    command = [sys.executable, "-c", "from elframe.sweep.worker import serve; serve()"]
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with subprocess.Popen(command, cwd=tmp_path, text=True, **pipes) as cell:
        cell.stdin.write(f"[{settings}, null, false]")
        cell.stdin.close()
        while cell.poll() is None and not any(tmp_path.iterdir()):
            time.sleep(0.02)
        assert cell.poll() is None
        cell.stdout.close()
        assert cell.wait(timeout=60) == 1

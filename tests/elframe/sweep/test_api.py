"""Sweeps on this machine, and their statistics."""

import os
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from scipy import stats

import elframe
from elframe import Comparison, ElframeError
from elframe.experiment.plan import Plan
from elframe.sweep.grid import grid, problems, solvers
from elframe.sweep.worker import Job, work

SMALL = {"env": "toy", "games": 10, "rules": 20}


def guess(noise, **settings):
    return elframe.run(env="toy", solver="guess", options={"solver.noise": noise}, **settings)


def test_the_grid_gives_each_setting_to_the_cells_that_it_applies_to():
    named = ["recall:interpreter=exact", "guess:broken=a,b, solver.noise=0.5", "guess"]
    shared = {"seed": [3], "strict": [True], "rules": [10]}
    options = {"solver.noise": 1, "solver.crash": "yes"}
    configs = grid(problems(["toy:length=5"], []), solvers(named), 2, shared, options)
    assert [(Plan.of(config).label, config.seed) for config in configs] == [
        ("recall:interpreter=exact,strict=true", 3),
        ("recall:interpreter=exact,strict=true", 4),
        ("guess:noise=0.5,broken=a,b,crash=true", 3),
        ("guess:noise=0.5,broken=a,b,crash=true", 4),
        ("guess:noise=1.0,crash=true", 3),
        ("guess:noise=1.0,crash=true", 4),
    ]
    posed = {(Plan.of(config).problem_label, config.rules) for config in configs}
    assert posed == {("toy:length=5", 10)}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"solver": None}, "`solver`"),
        ({"solver": ["guess", "recal"]}, "Did you mean 'recall'"),
        ({"solver": "guess:strict"}, "guess:KEY=VALUE"),
        ({"solver": "guess:strict=true"}, "`strict` does not apply"),
        ({"solver": "guess:nosie=1"}, "Did you mean 'solver.noise'"),
        ({"strict": True}, "`strict` applies to none"),
        ({"options": {"solver.depth": 1}}, "solver.depth applies to none"),
        ({"seeds": 0}, "`seeds`"),
        ({"jobs": 0}, "`jobs`"),
        ({"env": ["toy", "odeen"], "data": "."}, "at most one `env`"),
    ],
)
def test_a_bad_sweep_is_refused_before_any_cell_runs(settings, message):
    with pytest.raises(ElframeError, match=message):
        elframe.compare(**{"env": "toy", "solver": "guess"} | settings)
    assert elframe.list_runs() == []


def test_a_sweep_survives_failed_cells_and_then_does_only_what_is_missing():
    stored = elframe.run(**SMALL, solver="recall")
    first = elframe.compare(**SMALL, solver=["recall", "guess:crash=true", "guess"], jobs=2)
    assert [row.label for row in first.rows] == ["recall", "guess"]
    assert first.rows[0].runs[0].id == stored.id
    assert first.failures == {
        "guess:crash=true on toy, 20 rules, seed 0": "Its process ended with status 3."
    }
    again = elframe.compare(**SMALL | {"rules": [20, 5000]}, solver="guess")
    assert again.rows[0].summary == first.rows[1].summary
    assert "--rules must be from 1 to" in again.failures["guess on toy, 5000 rules, seed 0"]
    fresh = elframe.compare(**SMALL, solver="recall", fresh=True).rows[0].runs[0]
    assert fresh.id != stored.id
    assert fresh.scores == stored.scores


def test_a_cell_gets_its_thread_count_and_may_print(install_plugin, listener):
    source = """
import os, elframe, elframe_toy
class Chatty(elframe_toy.Search):
    def fit(self, training):
        print("not JSON")
        self.setup.progress.note(os.environ["OMP_NUM_THREADS"])
        super().fit(training)
@elframe.hookimpl
def elframe_solvers():
    return [elframe.SolverSpec("chatty", "", "chatty:Chatty")]
"""
    install_plugin("chatty", source)
    assert elframe.compare(**SMALL, solver="chatty", threads=3, progress=listener).failures == {}
    assert "chatty on toy, 20 rules, seed 0: 3" in listener.notes


def test_a_job_from_other_code_is_refused(listener):
    with pytest.raises(ElframeError, match="other versions"):
        work(Job("cell", SMALL | {"solver": "guess"}, 1, needs={"numpy": "0.1"}), listener)


def test_ctrl_c_stops_a_sweep_and_its_processes(tmp_path):
    command = [sys.executable, "-c", "from elframe_cli.main import main; main()", "compare"]
    command += ["--env", "toy", "--games", "4", "--solver", f"guess:gate={tmp_path}/gate"]
    with subprocess.Popen(
        [*command, "--seeds", "3", "--jobs", "1"],
        stderr=subprocess.PIPE,
        text=True,
        # A shell makes what it starts in the background ignore Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as sweep:
        while sweep.poll() is None and not any(tmp_path.glob("gate.*")):
            time.sleep(0.02)
        sweep.send_signal(signal.SIGINT)
        assert "Traceback" not in sweep.communicate(timeout=60)[1]
    [started] = tmp_path.glob("gate.*")
    assert sweep.returncode == 130
    with pytest.raises(ProcessLookupError):
        os.kill(int(started.suffix[1:]), 0)


def test_seeds_share_a_row_whose_interval_holds_students():
    runs = [guess(0.4, games=30, seed=seed, benchmark_seed=0) for seed in range(2)]
    [row] = Comparison(runs).rows
    means = [run.metrics["t_acc"] for run in runs]
    low, high = stats.t.interval(0.95, 1, np.mean(means), stats.sem(means))
    found = row.estimate("t_acc")
    assert found.mean == pytest.approx(np.mean(means))
    assert found.low < low < high < found.high
    # The seeds agree on this one, and the games alone leave room for doubt.
    assert row.estimate("answered") == pytest.approx((1, *runs[0].summary["intervals"]["answered"]))


def test_repeated_runs_count_once_and_different_ones_are_told_apart():
    older, newer, longer = guess(0, games=3), guess(0, games=3), guess(0, games=4)
    comparison = elframe.compare(runs=[newer.id, older, longer])
    assert [row.label for row in comparison.rows] == [f"guess ({r.id})" for r in (newer, longer)]
    assert f"Run {older.id} is left out" in comparison.notes[0]
    with pytest.raises(ElframeError, match="compared as they are"):
        elframe.compare(runs=older, games=2)


def test_runs_with_no_game_in_common_are_not_tested():
    assert Comparison([guess(0, games=3), guess(0.5, games=3, seed=1)]).tests == []


def test_a_sweep_solves_a_cell_again_if_any_of_its_games_ended_in_an_error(toy):
    broken = {"solver.broken": toy.benchmark.games[0].id}
    stored = elframe.run(env="toy", games=3, solver="guess", options=broken)
    [row] = elframe.compare(env="toy", games=3, solver="guess", options=broken).rows
    assert stored.summary["errors"] == 1
    assert row.runs[0].id != stored.id
    assert row.runs[0].summary["key"] == stored.summary["key"]

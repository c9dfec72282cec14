"""What users have stored must open whole. The files here stand for theirs: never rewrite them.

The models were trained on the toy environment, with far smaller sizes than the usual ones. Beside
each is what it answered when it was saved.
"""

import shutil
from pathlib import Path

import numpy as np
import pytest

import elframe
from elframe import Elements, Game, Observations

STORED = Path(__file__).parent / "format-1"


@pytest.mark.parametrize("name", ["crn", "exhaustive", "emp-c", "paper"])
def test_a_saved_model_answers_as_it_did(name, read_lines):
    model = elframe.load(STORED / name)
    for then in read_lines(STORED / f"{name}.jsonl"):
        shown, queries = (
            Elements.of(map(model.problem.universe.parse, then[key]))
            for key in ("board", "queries")
        )
        board = Observations(shown, np.array(list(then["board"].values())))
        [now] = model.solver.solve([Game(board, queries)])
        assert (now.explanation, now.tags.tolist()) == (then["explanation"], then["tags"])
        if "chances" in then:
            [chances] = model.interpreter.probabilities([now.explanation], queries)
            assert chances == pytest.approx(then["chances"], abs=0.005)


def test_a_stored_run_is_shown_compared_and_reported(home, cli, tmp_path):
    shutil.copytree(STORED / "runs", home / "runs")
    [run] = elframe.list_runs()
    assert (run.metrics["r_acc"], len(run.scores), len(run.games[0]["board"])) == (1, 2, 32)
    assert run.games[1]["truth"] in cli("runs", "show", run.id).stdout
    table = cli("compare", "--run", run.id, "--report", tmp_path / "report.html").stdout
    assert "exhaustive:interpreter=exact" in table
    assert run.games[1]["truth"] in (tmp_path / "report.html").read_text()

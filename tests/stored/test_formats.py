"""What users have stored must open whole. The files here stand for theirs: never rewrite them.

The models were trained on the toy environment, with far smaller sizes than the usual ones. Beside
each is what it answered when it was saved.
"""

import json
import shutil
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest

import elframe
from elframe import Elements, Game, Observations

STORED = Path(__file__).parent


@pytest.mark.parametrize(
    "name",
    ["format-1/crn", "format-1/exhaustive", "format-1/emp-c", "format-1/paper", "format-2/crn"],
)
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


@pytest.mark.parametrize(
    ("folder", "label", "board"),
    [("format-1", "exhaustive:interpreter=exact", 32), ("format-2", "crn:load=crn", 20)],
)
def test_a_stored_run_is_shown_compared_and_reported(home, cli, tmp_path, folder, label, board):
    shutil.copytree(STORED / folder / "runs", home / "runs")
    [run] = elframe.list_runs()
    assert (run.metrics["r_acc"], len(run.scores), len(run.games[0]["board"])) == (1, 2, board)
    assert run.games[1]["truth"] in cli("runs", "show", run.id).stdout
    table = cli("compare", "--run", run.id, "--report", tmp_path / "report.html").stdout
    assert label in table and "Failures: 0 of 2" in cli("runs", "diagnose", run.id).stdout
    assert run.games[1]["truth"] in (tmp_path / "report.html").read_text()


def test_unanswered_games_of_format_1_count_as_misses_everywhere(home, cli):
    [stored] = (STORED / "format-1" / "runs").iterdir()
    with ZipFile(stored) as archive:
        parts = {name: json.loads(archive.read(name)) for name in archive.namelist()}
    # As format 1 kept a game with no answer: out of the accuracies, whose means stayed at 1.
    parts["scores.json"][0]["values"] = {"answered": 0.0, "all_tags_right": 0.0}
    parts["summary.json"]["metrics"]["answered"] = 0.5
    (home / "runs").mkdir()
    with ZipFile(home / "runs" / stored.name, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, json.dumps(content))
    [run] = elframe.list_runs()
    assert run.metrics["t_acc"] == run.summary["metrics"]["t_acc"] == 0.5
    assert "0.500" in cli("runs", "list").stdout
    shown = cli("runs", "show", run.id).stdout.splitlines()
    assert any(line.split()[:2] == ["T-Acc", "0.500"] for line in shown)

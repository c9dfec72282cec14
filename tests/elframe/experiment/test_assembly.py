"""Generators and interpreters that come from plugins."""

import json

import pytest

import elframe
from elframe import ElframeError

EXACT = {"env": "toy", "games": 4, "interpreter": "exact"}


@pytest.mark.parametrize("scramble", [False, True])
@pytest.mark.parametrize("generator", ["recaller", "bound"])
def test_parts_are_fitted_saved_and_loaded(parts, tmp_path, generator, scramble):
    interpreter = "exact" if generator == "bound" else "parity"
    settings = EXACT | {"interpreter": interpreter, "active": 3}
    saved = elframe.run(generator=generator, scramble=scramble, save=tmp_path, **settings)
    assert (tmp_path / "solver" / "generator" / "rules.json").exists()
    assert elframe.run(load=tmp_path, **settings).games == saved.games
    found = elframe.load(tmp_path, interpreter=interpreter).explain({"rrrr": True, "gggg": False})
    assert found.explanation.split()[0] in ("first", "second", "third", "last")


def test_each_seed_reaches_the_parts(parts):
    runs = [elframe.run(generator="recaller", seed=n, benchmark_seed=0, **EXACT) for n in (0, 1, 0)]
    first, second, again = ([score.rank for score in run.scores] for run in runs)
    assert first == again != second


def test_a_part_for_one_environment_knows_its_names_and_is_shown_as_given(parts):
    run = elframe.run(generator="lister", scramble=True, conjectures=1000, **EXACT)
    assert run.metrics["r_acc"] == 1
    assert run.record.given == ["exact interpreter", "lister generator"]
    assert run.record.fingerprints.training is None
    with pytest.raises(ElframeError, match="for the environment 'toy'"):
        elframe.run(env="odeen", generator="lister")


def test_a_name_takes_options_after_its_colon(parts, cli):
    solver = "crn:generator=lister,interpreter=exact,most=7,strict=true"
    printed = cli("run", "--env", "toy:length=5", "--solver", solver, "--games", 2, "--json").stdout
    summary = json.loads(printed)
    assert (summary["problem"], summary["cost"]["conjectures"]) == ("toy:length=5", 7)
    assert summary["label"] == "crn:generator=lister,interpreter=exact,strict=true,most=7"
    with pytest.raises(ElframeError, match="interpreter is given twice"):
        elframe.run(solver=solver, **EXACT)


def test_the_command_line_sweeps_any_option_in_other_processes(parts, cli):
    flags = "--env toy --games 2 --interpreter exact --conjectures 2 --conjectures 3 --json"
    solver = "crn:generator=recaller,name=mine"
    table = json.loads(cli("compare", "--solver", solver, *flags.split()).stdout)
    rows = [(row["label"], row["cost"]["conjectures"]) for row in table["rows"]]
    assert rows == [("mine:conjectures=2", 2), ("mine:conjectures=3", 3)]


def test_a_row_sweeps_settings_of_its_own(parts):
    rows = {
        "a": {"generator": parts.Recaller(), "conjectures": [2, 3]},
        "b": {"generator": "recaller", "active": 2},
    }
    table = elframe.compare(solver=rows, questions="random", seed=iter([5]), **EXACT)
    assert [row.label for row in table.rows] == ["a:conjectures=2", "a:conjectures=3", "b"]
    assert table.to_pandas()["questions"].tolist() == ["chosen", "chosen", "random"]

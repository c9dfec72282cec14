"""Environments, solvers, parts and data as Python objects."""

import numpy as np
import pandas as pd
import pytest

import elframe
from elframe import Elements, ElframeError, Game, Observations, Rationalist, Setup
from elframe.benchmark.builder import Builder

TOY = {"env": "toy", "games": 4}
BOARD = {"rrrr": True, "gggg": False, "rgbb": True}


@pytest.fixture
def records(tmp_path, read_lines):
    elframe.export(tmp_path, rules=10, **TOY)
    return {name: read_lines(tmp_path / f"{name}.jsonl") for name in ("train", "test", "key")}


def test_an_instance_a_class_and_a_function_do_alike(toy_plugin, toy, parts):
    forms = [
        {"env": "toy", "solver": parts.Majority()},
        {"env": toy.environment, "solver": parts.Majority},
        {"env": toy_plugin.build, "solver": lambda setup: parts.Majority()},
    ]
    first, *others = (elframe.run(games=4, **form) for form in forms)
    assert first.record.label == "Majority"
    assert all(run.scores == first.scores for run in others)


def test_an_instance_is_copied_for_each_seed_and_never_changed(parts):
    generator, interpreter = parts.Recaller(), parts.Parity()
    table = elframe.compare(generator=generator, interpreter=interpreter, seeds=2, **TOY)
    [row] = table.rows
    assert (row.label, len(row.runs)) == ("crn:generator=Recaller,interpreter=Parity", 2)
    assert generator.rules is interpreter.rules is None


def test_a_copy_of_an_exact_interpreter_still_parses(toy, parts):
    class Sloppy(parts.Lister):
        def propose(self, boards, count):
            return [["first is", *self.rules]] * len(boards)

    exact = toy.environment.interpreter
    run = elframe.run(generator=Sloppy, interpreter=exact, conjectures=2000, scramble=True, **TOY)
    assert run.metrics["r_acc"] == 1
    assert run.record.given == ["ToyInterpreter interpreter", "Sloppy generator"]


def test_no_result_that_rests_on_an_object_is_reused(parts):
    calls = []

    class Counted(parts.Majority):
        def solve(self, games):
            calls.append(len(games))
            return super().solve(games)

    solver = Counted()
    for _ in range(2):
        elframe.compare(solver=solver, **TOY)
    assert calls == [4, 4]


def test_a_solver_without_fit_needs_no_training_data(parts, records, monkeypatch):
    monkeypatch.setattr(Builder, "training", property(lambda _: pytest.fail("It was built.")))
    run = elframe.run(solver=parts.Majority(), seed=1, **TOY)
    assert run.record.fingerprints.training is None
    assert elframe.run(solver=parts.Majority(), data={"test": records["test"]}).record.games == 4
    with pytest.raises(ElframeError, match=r"data\['train'\] is missing"):
        elframe.run(data={"test": records["test"]}, generator="recaller", interpreter="parity")


def test_lists_and_frames_are_read_as_the_files_are(parts, records, tmp_path):
    frames = {name: pd.DataFrame(rows) for name, rows in records.items()}
    settings = {"env": "toy", "generator": "recaller", "interpreter": "exact"}
    folder, listed = (elframe.run(data=data, **settings) for data in (tmp_path, records))
    [row] = elframe.compare(data=frames, **settings).rows
    assert folder.scores == listed.scores == row.runs[0].scores
    assert folder.record.fingerprints == row.runs[0].record.fingerprints


def test_boards_and_elements_come_in_any_form(toy, parts, records):
    frame = pd.DataFrame({"element": list(BOARD), "tag": list(BOARD.values())})
    shown = Observations(Elements.of(map(toy.universe.parse, BOARD)), frame["tag"].to_numpy())
    settings = {"env": toy.environment, "generator": parts.Lister, "interpreter": "exact"}
    first, *others = (elframe.explain(b, **settings) for b in (BOARD.items(), frame, shown))
    assert first.explanation and others == [first, first]
    for elements in (frame, frame["element"], shown.elements):
        assert elframe.tag("first is red", elements, env=toy.environment) == [True, False, True]
    own = {"data": records, "interpreter": parts.Parity()}
    assert elframe.tag(records["train"][0]["explanation"], frame, **own)[0] in (True, False)
    assert elframe.explain(frame, generator=parts.Recaller(), **own).checked_by == "learned"


def test_a_model_of_objects_is_loaded_into_their_like(parts, tmp_path):
    cast = {"generator": parts.Recaller(), "interpreter": parts.Parity}
    saved = elframe.run(save=tmp_path, **cast, **TOY)
    assert elframe.run(load=tmp_path, games=4, **cast).games == saved.games
    with pytest.raises(ElframeError, match=r"with generator=Recaller\(...\), interpreter=Parity"):
        elframe.load(tmp_path)


def test_a_subclass_of_rationalist_is_given_its_parts(parts):
    class Mine(Rationalist):
        pass

    run = elframe.run(solver=Mine, generator=parts.Recaller(), interpreter="exact", **TOY)
    assert run.record.label == "Mine:generator=Recaller,interpreter=exact"
    unfitted = Rationalist(Setup(generator=parts.Recaller(), interpreter=parts.Parity()))
    with pytest.raises(ElframeError, match="Pass them as `generator` and `interpreter`"):
        elframe.run(solver=unfitted, **TOY)


def test_a_solver_is_unit_tested_by_public_names(toy, parts):
    environment = toy.environment
    rows = Elements.of(map(environment.universe.parse, ["rggg", "gggg", "bggg"]))
    setup = Setup(generator=parts.Lister(environment, 0), interpreter=environment.interpreter)
    game = Game(Observations(rows, np.array([True, False, False])), rows[:1])
    [answer] = Rationalist(setup).solve([game])
    assert (answer.hits, answer.tags.tolist()) == (3, [True])


def test_results_become_data_frames(parts):
    swept = {"board": [4, 8], "noise": 0.1, "options": {"generator.most": [5, 50]}}
    row = {"generator": "lister", "interpreter": parts.Parity()}
    table = elframe.compare(solver={"none": row}, **swept, **TOY)
    runs = table.to_pandas()
    assert runs[["problem", "label", "board", "generator.most"]].to_numpy().tolist() == [
        [f"toy:board={board},noise=0.1", f"none:generator.most={most}", board, most]
        for board in (4, 8)
        for most in (5, 50)
    ]
    games = table.rows[0].runs[0].to_pandas()
    assert games["board"].tolist() == [4] * 4 and games["r_acc"].mean() == runs["r_acc"][0]
    assert {"truth", "found", "cause"} <= set(games.columns)

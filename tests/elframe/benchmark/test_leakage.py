"""Data that would give too high a score: seen classes, wrong keys, and repeats."""

import numpy as np
import pytest

import elframe
from elframe import Config, ElframeError, Model, Problem
from elframe.benchmark.leakage import seen_games
from elframe.benchmark.lookalikes import lookalikes
from elframe.benchmark.sketch import Sketch
from elframe.semantics import Semantics

EXACT = {"env": "toy", "solver": "search", "interpreter": "exact"}


@pytest.fixture
def data(tmp_path, read_lines):
    elframe.export(tmp_path / "export", env="toy", rules=30, games=6)
    return {n: read_lines(tmp_path / f"export/{n}.jsonl") for n in ("train", "test", "key")}


def leak(data, wording):
    """Adds two games that are made of training phenomena."""
    for name, line in enumerate([r for r in data["train"] if " or " in r["explanation"]][:2]):
        board, (queries, tags) = (
            line["observations"][:20],
            zip(*line["observations"][20:], strict=True),
        )
        data["test"].append({"id": name, "observations": board, "queries": queries})
        data["key"].append(
            {"id": name, "answers": tags, "explanation": wording(line["explanation"])}
        )
    return data


def inverted(line):
    return line | {"observations": [[element, not tag] for element, tag in line["observations"]]}


WORDINGS = [str, lambda rule: " or ".join(rule.split(" or ")[::-1]), lambda rule: None]


@pytest.mark.parametrize("wording", WORDINGS)
@pytest.mark.parametrize("settings", [{}, {"env": "toy"}, {"noise": 0.2}])
def test_seen_games_are_refused_or_else_counted(data, wording, settings):
    settings = settings | {"data": leak(data, wording), "solver": "recall"}
    with pytest.raises(
        ElframeError, match=r"trained on the classes of 2 of these 8 .*`allow_seen`"
    ):
        elframe.run(**settings)
    run = elframe.run(**settings, allow_seen=True)
    assert (run.record.seen, run.record.games) == (2, 8)
    assert "2 of these 8 games" in run.record.notes[-1]


@pytest.mark.parametrize("wording", WORDINGS)
@pytest.mark.parametrize("env", [None, "toy"])
def test_so_they_are_for_a_loaded_model(data, tmp_path, wording, env):
    Model(Config(env=env, data=data, solver="recall")).save(tmp_path / "model")
    games = leak(data, wording) | {"train": None}
    with pytest.raises(ElframeError, match="was trained on the classes of 2 of these 8"):
        elframe.run(load=tmp_path / "model", data=games)
    assert len(Problem(Config.of(load=tmp_path / "model", data=games, allow_seen=True)).seen) == 2


def test_so_they_are_for_exports_and_outside_answers(data, tmp_path, write_lines):
    answers = write_lines(tmp_path / "answers.jsonl", [{"id": 0, "tags": None}])
    with pytest.raises(ElframeError, match="trained on the classes of 2"):
        elframe.score(answers, name="mine", data=leak(data, str))
    with pytest.raises(ElframeError, match="trained on the classes of 2"):
        elframe.export(tmp_path / "again", data=data)
    assert elframe.score(answers, name="mine", data=data, allow_seen=True).record.seen == 2


def test_a_solver_that_needs_no_training_has_seen_nothing(data):
    run = elframe.run(env="toy", data=leak(data, str), solver="exhaustive", interpreter="exact")
    assert (run.record.seen, run.record.games) == (0, 8)


def test_neighbouring_classes_in_a_small_universe_are_not_taken_for_seen(tmp_path):
    elframe.export(tmp_path / "data", env="toy")
    assert Problem(Config(data=tmp_path / "data")).seen == {}


def test_agreement_counts_only_where_near_misses_are_rare():
    random = np.random.RandomState(0)

    def sketch(tables, size):
        drawn = (np.sort(random.permutation(len(table))[:size]) for table in tables)
        return Sketch([rows * 2 + table[rows] for rows, table in zip(drawn, tables, strict=True)])

    unrelated = random.rand(60, 400) < 0.3
    assert lookalikes(sketch(unrelated[29:], 150), sketch(unrelated[:30], 150)) == {0: 29}
    assert lookalikes(sketch(unrelated[29:], 30), sketch(unrelated[:30], 30)) == {}
    thresholds = np.arange(400) < random.permutation(400)[:, None]
    assert lookalikes(sketch(thresholds[:100], 150), sketch(thresholds[100:], 150)) == {}


def test_a_large_sketch_keeps_the_same_elements_of_every_phenomenon():
    kept = Sketch([np.array([2, 5, 8]), np.array([3, 4, 9])]).at_most(5)
    assert [part.tolist() for part in Sketch.restore(kept.record()).phenomena] == [[2, 5], [3, 4]]


def test_a_key_that_contradicts_its_explanation_is_refused(data):
    data["key"][3]["answers"][7] ^= True
    with pytest.raises(ElframeError, match=f"in 1 of 6 games. In the game {data['key'][3]['id']}"):
        elframe.run(env="toy", data=data, solver="exhaustive", interpreter="exact")


@pytest.mark.parametrize(("part", "noun"), [("train", "training tags"), ("test", "tags on boards")])
def test_tags_that_contradict_their_explanations_are_noted_until_most_do(data, part, noun):
    assert "contradict" not in str(elframe.run(data=data, noise=0.5, **EXACT).record.notes)
    few = data | {part: [inverted(data[part][0]), *data[part][1:]]}
    assert noun in str(elframe.run(data=few, **EXACT).record.notes)
    with pytest.raises(ElframeError, match=rf"{noun} \(100.0%\) contradict"):
        elframe.run(data=data | {part: list(map(inverted, data[part]))}, **EXACT)


def test_a_field_of_the_key_that_is_not_read_is_named(data):
    data["key"][0]["rule"] = data["key"][0].pop("explanation")
    assert 'not read: "rule"' in str(Problem(Config(data=data)).benchmark.notes)


def test_queries_on_the_board_or_asked_twice_are_not_scored(data, tmp_path, read_lines):
    clean = elframe.run(env="toy", data=data, solver="guess")
    for game, solution in zip(data["test"], data["key"], strict=True):
        elements, tags = zip(*game["observations"], strict=True)
        game["queries"] += [*elements, *[game["queries"][0]] * 50]
        solution["answers"] += [*tags, *[solution["answers"][0]] * 50]
    run = elframe.run(env="toy", data=data, solver="guess", predictions=tmp_path / "p.jsonl")
    assert run.metrics == clean.metrics
    assert "are not scored: 420," in str(run.record.notes)
    assert len(read_lines(tmp_path / "p.jsonl")[0]["tags"]) == 131


def test_with_every_query_on_the_board_only_the_explanation_is_scored(data):
    for game, solution in zip(data["test"], data["key"], strict=True):
        game["queries"], solution["answers"] = zip(*game["observations"], strict=True)
    metrics = elframe.run(data=data, **EXACT).metrics
    assert {name for name in metrics if metrics[name] is not None} == {"r_acc", "answered"}


def test_copies_of_a_game_count_once_however_they_are_shuffled(data, tmp_path, read_lines):
    clean = elframe.run(data=data, solver="guess")
    game, solution = data["test"][0], data["key"][0]
    for name in range(9):
        board, queries = game["observations"][::-1], game["queries"][::-1]
        data["test"].append({"id": name, "observations": board, "queries": queries})
        data["key"].append({"id": name, "answers": solution["answers"][::-1]})
    run = elframe.run(data=data, solver="guess", predictions=tmp_path / "p.jsonl")
    assert (run.scores, run.record.games) == (clean.scores, 6)
    assert "not scored again: 9," in str(run.record.notes)
    assert len(read_lines(tmp_path / "p.jsonl")) == 15


def test_where_rules_are_only_sampled_the_training_rules_are_tried_themselves(data, toy):
    problem = Problem(Config(env="toy", data=leak(data, lambda rule: None)))
    others = [rule for rule in toy.semantics.rules if " or " not in rule]
    sampled = Semantics(toy.environment, others, notes=["A sample."])
    seen = seen_games(problem.training_summary, problem.test, sampled, lambda: None)
    assert list(seen) == ["0", "1"]

"""Answers that were made elsewhere."""

import json

import pytest
from scipy import stats

import elframe
from elframe import Comparison, ElframeError

SMALL = {"env": "toy", "games": 10, "rules": 20}


@pytest.fixture
def right(tmp_path, read_lines):
    """A right line for each game of an export, in `exam/`."""
    elframe.export(tmp_path / "exam", **SMALL)
    key = read_lines(tmp_path / "exam/key.jsonl")
    return [{"id": k["id"], "explanation": k["explanation"], "tags": k["answers"]} for k in key]


@pytest.fixture
def score(tmp_path, write_lines):
    def score(lines, name="mine", **settings):
        path = tmp_path / "answers.jsonl"
        path.write_text(lines) if isinstance(lines, str) else write_lines(path, lines)
        return elframe.score(path, name=name, **settings)

    return score


def wrong(line):
    return {"id": line["id"], "tags": [not tag for tag in line["tags"]]}


def test_a_game_with_no_line_is_a_miss(right, score):
    run = score(right[:4])
    assert [run.metrics[name] for name in ("r_acc", "nrs", "t_acc", "answered")] == [0.4] * 4
    assert "mine has no line for 6 of 10 games, which count as misses." in run.record.notes


def test_batches_add_up_and_later_answers_replace_earlier_ones(right, score):
    score([line | {"cost": {"usd": 1}} for line in map(wrong, right[:3])])
    score([{"id": line["id"], "explanation": line["explanation"]} for line in right[3:9]])
    score(right[:1], name="another")
    table = elframe.compare(env="toy", solver="mine").summary
    [row] = table["rows"]
    assert (row["games"], row["metrics"]["t_acc"], row["cost"]) == (10, 0.6, {"usd": 0.3})
    assert "left out" not in str(table["notes"])
    run = score(right[:1])
    assert (run.metrics["t_acc"], run.record.given) == (0.7, ["exact interpreter"])
    assert "8 are kept and 1 replaced" in str(run.record.notes)
    assert score(right[:1], fresh=True).metrics["t_acc"] == 0.1


def test_costs_and_seconds_are_taken(right, score):
    run = score(
        [
            line | {"cost": {"usd": 0.0085, "tokens": "7", "eur": None}, "seconds": 1.5}
            for line in right
        ]
    )
    assert run.record.cost == pytest.approx({"tokens": 7, "usd": 0.0085})
    assert run.record.seconds.solve == 15
    run = score([right[0] | {"cost": 0.5}, *right[1:]])
    assert run.record.cost == {"cost": 0.05}
    assert "mine states the cost of only 1 of its games." in run.record.notes


@pytest.mark.parametrize("dress", ["{}.", "`{}`", "Hmm.\n**Answer:** {}", "```\n{}\n```"])
@pytest.mark.parametrize("tags", [{}, {"tags": None}])
def test_a_dressed_rule_is_right(right, score, dress, tags):
    lines = [line | tags | {"explanation": dress.format(line["explanation"])} for line in right]
    lines[0]["explanation"] = lines[0]["explanation"].capitalize()
    run = score(lines)
    assert (run.metrics["r_acc"], run.metrics["t_acc"]) == (1, 1)


@pytest.mark.parametrize(
    "layout",
    [
        json.dumps,
        lambda lines: json.dumps(lines, indent=2),
        lambda lines: ",\n".join(json.dumps(line, indent=1) for line in lines),
        lambda lines: f"Here [all]:\n```json\n{json.dumps(lines, indent=2)}\n```\nGood luck!",
        lambda lines: "\nNext:\n".join(f"```\n{json.dumps(line)}\n```" for line in lines),
        lambda lines: f"```\n{json.dumps(lines[1:])}\n```\n{json.dumps(lines[0])}",
    ],
)
def test_arrays_and_fenced_blocks_are_read(right, score, layout):
    assert score(layout(right)).metrics["all_tags_right"] == 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"id": "absent"}, "No game has the id 'absent'"),
        ({"tags": [True]}, '"tags" has 1 tags for 61 queries'),
        ({"answers": []}, 'no field "answers". Did you mean "tags"'),
        ({"output": ["yes", "no"]}, 'Did you mean "tags"'),
        ({"Explanations": "a"}, 'Did you mean "explanation"'),
        ({"usd": 1}, 'Did you mean "cost"'),
        ({"cost": {"usd": "$1"}}, "The cost 'usd' must be a number"),
        ({"seconds": -1}, '"seconds" must be a number'),
    ],
)
def test_a_bad_line_is_named(right, score, change, message):
    with pytest.raises(ElframeError, match=f"line 2: .*{message}"):
        score([right[0], right[1] | change], env="toy")


def test_a_bad_file_is_named(right, score, tmp_path):
    for lines, message in [
        ([right[0], right[0]], "line 2: The id .* is repeated"),
        ([{"id": right[0]["id"]}], 'line 1: Expected "explanation" or "tags"'),
        ("[]", "has no answers"),
        (json.dumps(right)[:-9], "Expected JSON objects"),
    ]:
        with pytest.raises(ElframeError, match=message):
            score(lines)
    with pytest.raises(ElframeError, match=r"absent\.jsonl"):
        elframe.score(tmp_path / "absent.jsonl", env="toy", name="mine")


def test_other_fields_get_a_note(right, score):
    assert 'not read: "mood"' in str(score([right[0] | {"mood": "good"}]).record.notes)


def test_an_ill_formed_explanation_is_a_miss(right, score):
    run = score([{"id": right[0]["id"], "explanation": "first is pink"}, *right[1:]])
    assert (run.metrics["r_acc"], run.metrics["answered"]) == (0.9, 0.9)
    assert run.record.notes[-1].endswith(f"1, such as that for the game {right[0]['id']}.")


def test_a_runs_own_predictions_score_the_same(tmp_path):
    run = elframe.run(**SMALL, solver="recall", predictions=tmp_path / "answers.jsonl")
    scored = elframe.score(tmp_path / "answers.jsonl", name="copy", **SMALL)
    assert (scored.metrics, scored.summary["given"]) == (run.metrics, [])
    [test] = Comparison([run, scored]).tests
    assert (test.p, test.same_training) == (1, True)


def test_paired_tests_use_the_shared_games_and_note_the_training(toy, score):
    games = toy.benchmark.games[:20]
    rules = [toy.benchmark.key[game.id].explanation for game in games]
    for name, count, won in (("first", 12, range(9)), ("second", 20, [0, 10, 15])):
        lines = [
            {"id": games[i].id, "explanation": rules[i - (i not in won)]} for i in range(count)
        ]
        score(lines, name, env="toy", games=count, rules=count)
    [test] = elframe.compare(env="toy", solver=["first", "second"]).tests
    assert (test.metric, test.games, test.first_better, test.second_better) == ("r_acc", 12, 8, 1)
    assert (test.p, test.difference) == pytest.approx((stats.binomtest(8, 9).pvalue, 7 / 12))
    assert not test.same_training


@pytest.mark.parametrize("name", ["guess", " guess", "guess:v2", " "])
def test_answers_cannot_pose_as_a_solver(score, name):
    with pytest.raises(ElframeError, match="a name of their own"):
        score([], name, env="toy")


def test_answers_belong_to_the_problem_that_they_were_scored_on(right, score, tmp_path):
    run = score(right)
    for same in ({"env": "toy:length=4"}, {"data": tmp_path / "exam"}, {"env": "toy", "noise": 0}):
        assert elframe.compare(**same, solver="mine").rows[0].runs[0].id == run.id
    for other in ("toy:length=5", "toy:noise=0.1"):
        with pytest.raises(ElframeError, match="'mine' was not scored on this problem"):
            elframe.compare(env=other, solver="mine")
    assert elframe.compare(env="toy", solver={"Ours": "mine"}).rows[0].label == "Ours"


def test_answers_are_found_for_an_environment_with_lists_among_its_options(score):
    env = "odeen:length=3,colours=red,relations="
    [game] = elframe.Problem(elframe.Config.of(env=env, games=1)).test.games
    run = score([{"id": game.id, "tags": None}], env=env, games=1)
    assert elframe.compare(env=env, solver="mine").rows[0].runs[0].id == run.id


def test_settings_beside_only_scored_names_are_refused(right, score):
    score(right)
    idle = {"games": 5, "strict": True, "seeds": 2, "fresh": True, "options": {"solver.x": 1}}
    for settings in (*({name: idle[name]} for name in idle), {"solver": "mine:strict=true"}):
        with pytest.raises(ElframeError, match="does not apply"):
            elframe.compare(**{"env": "toy", "solver": "mine"} | settings)

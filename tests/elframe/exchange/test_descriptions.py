"""An export knows its own options."""

import json

import pytest

import elframe
from elframe import Comparison, ElframeError

EXAM = {"env": "toy:length=5", "rules": 9, "observations": 8, "games": 4, "seed": 2}


@pytest.fixture
def answers(tmp_path, monkeypatch, read_lines, write_lines):
    """The true rules of a scrambled export in `exam/`, whose key is in `key/`."""
    monkeypatch.chdir(tmp_path)
    elframe.export("exam", key_dir="key", scramble=True, **EXAM)
    key = read_lines(tmp_path / "key/key.jsonl")
    lines = [{"id": line["id"], "explanation": f"`{line['explanation']}`."} for line in key]
    return write_lines(tmp_path / "answers.jsonl", lines)


@pytest.fixture
def elsewhere(monkeypatch, tmp_path):
    return lambda: monkeypatch.setenv("ELFRAME_HOME", str(tmp_path / "another home"))


def test_the_key_and_the_way_to_it_stay_out_of_the_folder(answers, tmp_path):
    listed = {name: {path.name for path in (tmp_path / name).iterdir()} for name in ("exam", "key")}
    assert listed["exam"] == {"train.jsonl", "test.jsonl", "attributes.json"}
    assert listed["key"] == {"key.jsonl", "export.json"}
    with pytest.raises(ElframeError, match="must lie outside"):
        elframe.export("other", key_dir="other/key", env="toy")


@pytest.mark.parametrize("settings", [{}, {"env": "toy"}, {"data": "exam"}, {"data": "key"}, EXAM])
def test_nobody_repeats_its_options(answers, settings):
    run = elframe.score(answers, name="mine", **settings)
    assert run.summary["training"] == {"rules": 9, "observations": 8}
    assert (run.record.problem, run.record.games, run.metrics["r_acc"]) == ("toy:length=5", 4, 1)


@pytest.mark.parametrize("folder", [{}, {"data": "key"}])
@pytest.mark.parametrize(
    "other", [{"rules": 10}, {"games": 5}, {"seed": 0}, {"noise": 0.1}, {"env": "toy:length=6"}]
)
def test_a_mismatch_is_refused(answers, folder, other):
    with pytest.raises(ElframeError, match=r"were exported to .*exam with .*, not"):
        elframe.score(answers, name="mine", **folder, **other)


def test_two_exports_of_the_same_games_must_be_told_apart(answers):
    elframe.export("larger", scramble=True, **EXAM | {"rules": 30})
    with pytest.raises(ElframeError, match="Several exports have these games"):
        elframe.score(answers, name="mine", env="toy")
    assert elframe.score(answers, name="mine", data="larger").record.training.rules == 30


def test_on_another_machine_nothing_is_claimed_without_the_export(answers, elsewhere):
    elsewhere()
    with pytest.raises(ElframeError, match="Name its folder"):
        elframe.score(answers, name="mine")
    games = {"env": "toy:length=5", "games": 4, "seed": 2}
    run = elframe.score(answers, name="mine", **games)
    assert run.summary["training"] == {"rules": 0, "observations": 0}
    assert "--scramble" in run.record.notes[-1]
    assert not Comparison([run, elframe.run(solver="recall", **games)]).tests[0].same_training
    assert elframe.score(answers, name="mine", data="key").metrics["r_acc"] == 1


def test_a_benchmark_that_comes_out_otherwise_is_refused(answers, tmp_path):
    path = tmp_path / "key/export.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"fingerprint": "other"}))
    with pytest.raises(ElframeError, match="has changed since it was exported"):
        elframe.score(answers, name="mine", data="key")
    path.write_text("{}")
    with pytest.raises(ElframeError, match="does not describe an export"):
        elframe.score(answers, name="mine", data="key")


def test_options_with_no_effect_are_refused(answers):
    elframe.export("plain", env="toy", games=2)
    for idle in ({"options": {"solver.nonsense": 1}}, {"strict": True}, {"allow_seen": True}):
        with pytest.raises(ElframeError, match=r"no option|does not apply|needs"):
            elframe.export("new", env="toy", **idle)
        with pytest.raises(ElframeError, match=r"no option|does not apply|needs"):
            elframe.score(answers, name="mine", env="toy", **idle)
    for idle in ({"data": "plain", "seed": 1}, {"env": "toy", "seed": 1, "benchmark_seed": 2}):
        with pytest.raises(ElframeError, match="`seed` does not apply"):
            elframe.export("new", **idle)
    assert elframe.export("new", data="plain", seed=1, noise=0.1)

import numpy as np
import pytest

import elframe
from elframe import Config, Problem
from elframe.benchmark.builder import Builder
from elframe.data.folders import Folder
from elframe.semantics import Semantics


def contents(problem):
    benchmark, semantics = problem.benchmark, problem.semantics
    games = [
        (game.id, list(game.board.elements), game.board.tags.tolist(), list(game.queries))
        for game in benchmark.games
    ]
    key = {
        n: (s.tags.tolist(), s.explanation, s.kind, s.held_out) for n, s in benchmark.key.items()
    }
    classes = semantics.members, semantics.by_class.tobytes(), semantics.notes
    return benchmark.training.fingerprint, games, key, benchmark.notes, classes


@pytest.fixture
def folder(tmp_path):
    """An export in which one game has no key."""
    elframe.export(tmp_path, env="toy")
    lines = (tmp_path / "key.jsonl").read_text().splitlines()
    (tmp_path / "key.jsonl").write_text("\n".join(lines[1:]))
    return tmp_path


@pytest.mark.parametrize("from_files", [False, True])
def test_what_is_kept_comes_back_the_same_and_is_not_made_again(folder, from_files, monkeypatch):
    config = Config(env="toy", seed=1, data=folder if from_files else None)
    made = contents(Problem(config))
    for maker in (Builder, Folder):
        monkeypatch.setattr(maker, "training", None)
        monkeypatch.setattr(maker, "complete", None)
    monkeypatch.setattr(Semantics, "_classify", None)
    assert contents(Problem(config)) == made


def test_damaged_parts_are_made_again(home):
    made = contents(Problem(Config(env="toy")))
    paths = list(home.rglob("*.npz"))
    for path, keep in zip(paths, (0, 100, -5), strict=True):
        path.write_bytes(path.read_bytes()[:keep])
    assert contents(Problem(Config(env="toy"))) == made


@pytest.mark.parametrize(
    "change",
    [{"seed": 1}, {"games": 3}, {"split": "validation"}, {"options": {"env.length": 5}}],
)
def test_other_settings_get_other_games(change):
    usual, other = (Problem(Config(env="toy", **more)).benchmark for more in ({}, change))
    assert list(usual.key) != list(other.key)


def test_an_edited_key_is_read_again(folder):
    before = Problem(Config(data=folder)).benchmark.key
    text = (folder / "key.jsonl").read_text()
    (folder / "key.jsonl").write_text(text.replace("true", "false"))
    after = Problem(Config(data=folder)).benchmark.key
    assert [np.any([s.tags for s in key.values()]) for key in (before, after)] == [True, False]

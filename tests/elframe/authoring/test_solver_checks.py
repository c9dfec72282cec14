import random

import numpy as np
import pytest

import elframe
from elframe import Answer


def test_sound_ones_pass_by_name_and_as_objects(parts):
    for subject in (parts.Majority(), parts.Recaller, parts.Parity()):
        elframe.check(subject).require()
    assert "other processes" in elframe.check("lister").findings[-1].detail


def test_a_part_is_checked_on_a_named_environment(parts):
    checkup = elframe.check("toy", generator=parts.Recaller(), options={"env.length": 5})
    assert checkup.passed and "It learns from" in checkup.findings[0].detail


def short(self, games):
    return (Answer(np.ones(1, dtype=bool)) for _ in games)


def needs_both_tags(self, games):
    for game in games:
        yield Answer(np.full(len(game.queries), 1 / int((~game.board.tags).sum()) > 0))


def unseeded(self, games):
    return (Answer(np.random.default_rng().random(len(game.queries)) < 0.5) for game in games)


def shuffling_load(self, folder):
    self.rules = [f"first is {random.choice('abc')}"]


@pytest.mark.parametrize(
    ("base", "method", "fault", "check", "advice"),
    [
        ("Majority", "solve", short, "answers", "booleans"),
        ("Majority", "solve", needs_both_tags, "boards", "ZeroDivisionError"),
        ("Majority", "solve", unseeded, "determinism", "the seed that it is given"),
        ("Majority", "ask", lambda *_: -1, "questions", "candidate -1"),
        ("Recaller", "propose", lambda *_: [["a"]], "proposals", "a list for each board"),
        ("Recaller", "propose", lambda _, b, n: [["a", "b"]] * len(b), "proposals", "at most 1"),
        ("Recaller", "revise", lambda *_: "first is a", "revisions", "a list, not str"),
        ("Recaller", "load", shuffling_load, "saving", "Save all that `fit` learns"),
        ("Parity", "probabilities", lambda *_: np.ones(3), "chances", "[explanations, elements]"),
    ],
)
def test_a_fault_is_found_with_its_remedy(parts, base, method, fault, check, advice):
    faulty = type("Faulty", (getattr(parts, base),), {method: fault})
    [failed] = (one for one in elframe.check(faulty).findings if one.passed is False)
    assert failed.check == check and advice in failed.detail

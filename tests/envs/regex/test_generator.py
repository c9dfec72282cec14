"""The generator that knows about patterns."""

import re

import numpy as np
import pytest

from elframe import Observations
from elframe.hashing import stream
from elframe_regex.environment import build, observe
from elframe_regex.equivalence import equivalent
from elframe_regex.parser import join, parse
from elframe_regex.plugin import elframe_environments, elframe_generators
from elframe_regex.spelling import spell
from elframe_regex.synthesis.generator import PatternGenerator
from elframe_regex.synthesis.matcher import Matcher
from elframe_regex.synthesis.numbers import numbers
from elframe_regex.synthesis.tidying import tidy
from elframe_regex.universe import to_elements, to_texts

ENV = build()


def propose(positives, negatives=(), count=1):
    tags = np.arange(len(positives) + len(negatives)) < len(positives)
    board = Observations(to_elements([*positives, *negatives]), tags)
    [proposals] = PatternGenerator().propose([board], count)
    return list(map(join, proposals))


@pytest.mark.parametrize(
    ("positives", "pattern"),
    [
        ("AB-123,CD-456", r"[A-Z]{2}-\d{3}"),
        ("INV-1001,INV-1002,INV-1007,INV-1012,INV-1015,INV-1021,INV-1030", r"INV-\d{4}"),
        (
            "2021-03-14,2019-11-02,2023-07-30,2020-01-21,2022-12-09,2018-05-17,2024-02-28",
            r"(19|20)\d{2}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])",
        ),
        ("09:30,14:05,23:59,00:15,07:45,18:20,12:00,21:37", r"([01]\d|2[0-3]):[0-5]\d"),
        ("90210,10001-2345,60614,73301,94105-1804,02139,98109-5210", r"\d{5}(-\d{4})?"),
        ("K1A 0B1,M5V 3L9,H2X 1Y4,V6B 4Y8,T2P 2M5,R3C 4T3", r"[A-Z]\d[A-Z]\x20\d[A-Z]\d"),
        (
            "alice@example.com,bob@mail.org,carol@uni.edu,eve@gmail.com,heidi@web.de,ivan@post.ru",
            r"[a-z]+@[a-z]+\.[a-z]{2,3}",
        ),
        (
            "alice@example.com,bob.smith@mail.org,carol99@uni.edu,dave@company.co.uk,"
            "eve_adams@gmail.com,g.hopper@navy.mil,mallory7@proton.me,oscar-w@site.net",
            r"[a-z0-9._-]+@[a-z.]+\.[a-z]{2,3}",
        ),
        ("john.doe@acme.com,li.wei@acme.com,anna.schmidt@acme.com", r"[a-z]+\.[a-z]+@acme\.com"),
        ("#ff8800,#1a2b3c,#00ffcc,#d4e157,#9c27b0", r"#[a-f0-9]{6}"),
        ("report.pdf,photo.jpg,cat.jpg,thesis.pdf,invoice.pdf,map.jpg", r"[a-z]+\.(jpg|pdf)"),
        ("71,8;305;46,92;7;180;3;65,5;540,28;9;63;817;4;70;2,604;13;59", r"(\d{1,3};)*\d{1,3}"),
    ],
    ids=lambda value: value[:10],
)
def test_positives_alone_give_what_a_person_would_write(positives, pattern):
    assert propose(positives.split(",")) == [pattern]


@pytest.mark.parametrize(
    ("negative", "pattern"),
    [("X-12", r"[A-Z]-\d{3}"), ("X-012", r"[A-Z]-[1-9]\d{2}")],
)
def test_a_negative_narrows_the_pattern(negative, pattern):
    assert propose(["K-907", "Q-450", "Z-772", "C-318", "W-561"], [negative]) == [pattern]


def test_a_bound_that_no_negative_bears_out_is_widened():
    positives = ["90714", "45023", "77281", "31866", "56109", "20457"]
    slips = [text[:place] + "x" + text[place:] for text in positives for place in (1, 4)]
    assert propose(positives, [*slips, "9071", "907145"]) == [r"\d{5}"]
    assert propose(positives, slips) == [r"\d{1,5}"]


def test_proposals_differ_and_fit_the_board_and_the_first_is_mostly_right():
    right = 0
    rules = ENV.language.sample(25, stream("rules"))
    for rule in rules:
        board, queries = (observe(rule, 24, stream(rule, part)) for part in ("board", "queries"))
        [proposals] = PatternGenerator().propose([board], 10)
        assert len(set(proposals)) == len(proposals) > 0
        assert (ENV.interpreter.tag(proposals, board.elements) == board.tags).all()
        right += (ENV.interpreter.tag(proposals[:1], queries.elements) == queries.tags).mean()
    assert right / len(rules) > 0.9


@pytest.mark.parametrize(
    ("positives", "negatives"),
    [
        ([], []),
        ([], ["", "1", "a"]),
        ([""], ["a"]),
        (["", "ab", "cd"], ["a"]),
        (["\x00\n", "\x7f\\"], ["\x00"]),
        (["9" * 128, "8" * 127], ["7" * 126]),
        (["ab", "ba"], ["aa", "bb", "a", "b", ""]),
    ],
)
def test_odd_boards_get_a_pattern_that_fits(positives, negatives):
    [pattern] = propose(positives, negatives)
    assert all(re.fullmatch(pattern, text, re.DOTALL) for text in positives)
    assert not any(re.fullmatch(pattern, text, re.DOTALL) for text in negatives)


def test_the_order_of_a_board_does_not_matter():
    positives, negatives = ["a-1", "bc-22", "d-303", "ef-4"], ["a1", "-1"]
    assert propose(positives, negatives, 20) == propose(positives[::-1], negatives[::-1], 20)


def test_the_bit_parallel_matcher_agrees_with_the_interpreter():
    for rule in ENV.language.sample(150, stream("matcher")):
        seen = observe(rule, 12, stream(rule))
        assert Matcher(to_texts(seen.elements)).matching(parse(rule)) == to_texts(
            seen[seen.tags].elements
        )


def test_a_number_range_matches_just_its_numbers():
    candidates = {str(value).zfill(width) for value in range(300) for width in (1, 2, 3)}
    matcher = Matcher(sorted(candidates))
    found = [{int(text) for text in matcher.matching(pattern)} for _, pattern in numbers(("10",))]
    assert all(values == set(range(min(values), max(values) + 1)) for values in found)
    assert {(1, 12), (0, 59), (0, 255)} <= {(min(values), max(values)) for values in found}


@pytest.mark.parametrize(
    ("pattern", "tidied"),
    [(r"\d\d{2}x?x+", r"\d{3}x+"), ("(com|[a-z]{3})s", "[a-z]{3}s"), ("book|x", "x|book")],
)
def test_tidying_keeps_the_meaning(pattern, tidied):
    assert join(spell(tidy(parse(pattern)))) == tidied
    assert equivalent(parse(pattern), parse(tidied))


def test_the_plugin_offers_the_generator_for_its_environment():
    [environment], [generator] = elframe_environments(), elframe_generators()
    assert generator.environment == environment.name
    assert not generator.load()(environment.load()(None), 0).needs_training

"""The interpreter against the textbook's definitions, and the promises of the sampler."""

from itertools import product

import numpy as np
import pytest
from attrs import evolve

import elframe
from elframe import Elements, ElframeError, Grammar
from elframe.benchmark.builder import BenchmarkSettings, Builder
from elframe.hashing import stream
from elframe.semantics import Semantics
from elframe_temporal.census import Census
from elframe_temporal.environment import build
from elframe_temporal.formulas import TRAINED_WORDS

TEMPORAL = build()
TRACES = TEMPORAL.universe.sample(2000, stream("traces"))


def holds(tree, trace, now=0):
    later = range(now, len(trace))
    match tree.children:
        case [str(proposition)]:
            return proposition in trace[now]
        case [inner] | ["(", inner, ")"]:
            return holds(inner, trace, now)
        case ["not", inner]:
            return not holds(inner, trace, now)
        case ["next", inner]:
            return now + 1 < len(trace) and holds(inner, trace, now + 1)
        case ["always", inner]:
            return all(holds(inner, trace, step) for step in later)
        case ["eventually", inner]:
            return any(holds(inner, trace, step) for step in later)
        case [left, "and", right]:
            return holds(left, trace, now) and holds(right, trace, now)
        case [left, "or", right]:
            return holds(left, trace, now) or holds(right, trace, now)
        case [left, "until", right]:
            return any(
                holds(right, trace, end) and all(holds(left, trace, s) for s in range(now, end))
                for end in later
            )
    raise AssertionError(tree)


def well_formed(words):
    texts = (" ".join(row) for row in product(TEMPORAL.language.vocabulary, repeat=words))
    return [text for text in texts if parses(text)]


def parses(text):
    try:
        return bool(TEMPORAL.language.parse(text))
    except ElframeError:
        return False


def test_the_interpreter_agrees_with_the_definitions():
    language, traces = TEMPORAL.language, TRACES[:60]
    rules = language.sample(150, stream("rules")) + Grammar.sample(language, 150, stream("any"))
    expected = [[holds(tree, trace) for trace in traces] for tree in map(language.parse, rules)]
    assert TEMPORAL.interpreter.tag(rules, traces).tolist() == expected


def test_the_interpreter_reads_just_what_the_grammar_allows():
    random, vocabulary = stream("slips"), TEMPORAL.language.vocabulary
    texts = ["", "( p )", "p and q and r", "not " * 300 + "p"]
    for rule in TEMPORAL.language.sample(200, random):
        words, at = rule.split(), random.randint(len(rule.split()) + 1)
        words[at : at + random.randint(2)] = random.choice(vocabulary, size=random.randint(2))
        texts.append(" ".join(words))
    judged = ~np.isnan(TEMPORAL.interpreter.probabilities(texts, TRACES[:1]))[:, 0]
    assert judged.tolist() == list(map(parses, texts))


def test_the_census_counts_what_plain_enumeration_does():
    rules = [rule for words in (1, 2, 3) for rule in well_formed(words)]
    assert Census(3).count(3) == len(np.unique(TEMPORAL.interpreter.tag(rules, TRACES), axis=0))


def test_samples_are_neither_lopsided_nor_padded():
    rules = TEMPORAL.language.sample(1000, stream("rules"))
    tags = TEMPORAL.interpreter.tag(rules, TRACES)
    assert (abs(tags.mean(axis=1) - 0.5) < 0.49).all()
    others = Grammar.sample(TEMPORAL.language, 3000, stream("any"))
    others.sort(key=lambda rule: -len(rule.split()))
    rows = TEMPORAL.interpreter.tag(others, TRACES)
    shortest = {row.tobytes(): len(rule.split()) for rule, row in zip(others, rows, strict=True)}
    for rule, row in zip(rules, tags, strict=True):
        assert shortest.get(row.tobytes(), 99) >= min(len(rule.split()), TRAINED_WORDS + 1)


def test_a_tenth_of_the_games_are_longer_than_any_training_rule():
    rules = sorted(set(TEMPORAL.language.sample(400, stream("rules"))))
    semantics = Semantics(evolve(TEMPORAL, element_sample=2000), rules)
    benchmark = Builder(semantics, BenchmarkSettings(observations=10)).benchmark
    longest = max(len(rule.split()) for rule in benchmark.training.explanations)
    longer = [s for s in benchmark.key.values() if s.kind == "longer"]
    assert len(longer) == pytest.approx(len(benchmark.games) / 10, abs=1)
    assert all(s.held_out and len(s.explanation.split()) > longest for s in longer)


def test_a_trace_is_written_and_drawn_step_by_step():
    trace = TEMPORAL.universe.parse("p.. pq. ... ..r")
    assert "".join(glyph.text for glyph in TEMPORAL.universe.draw(trace)) == "p··›pq·›···›··r"
    rules = ["p until q", "always ( q or not r )", "next next next next not p"]
    assert TEMPORAL.interpreter.tag(rules, Elements.of([trace]))[:, 0].tolist() == [1, 0, 0]


def test_conformance():
    elframe.check(evolve(TEMPORAL, element_sample=2000), most_rules=500).require()

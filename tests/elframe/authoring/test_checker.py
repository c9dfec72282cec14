import json
from importlib import import_module
from pathlib import Path
from threading import Event

import numpy as np
import pytest
from attrs import evolve

import elframe
from elframe import ElframeError, ExactInterpreter, Grammar, Sequences
from elframe.authoring import checker, environment_checks

ROOT = Path(__file__).parents[3]


@pytest.mark.parametrize(
    ("folder", "package", "name"),
    [
        (".", "elframe_odeen", "odeen"),
        (".", "elframe_peano", "peano"),
        ("examples/regular", "elframe_regular", "regular"),
        ("benchmarks/languages", "elframe_languages", "beads"),
        ("benchmarks/languages", "elframe_languages", "weather"),
        ("benchmarks/languages", "elframe_languages", "parade"),
        ("benchmarks/languages", "elframe_languages", "grid"),
        ("benchmarks/languages", "elframe_languages", "map"),
        ("benchmarks/languages", "elframe_languages", "cards"),
    ],
)
def test_our_environments_conform(folder, package, name, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / folder)
    [spec] = (
        s for s in import_module(f"{package}.plugin").elframe_environments() if s.name == name
    )
    checkup = elframe.check(spec.load()(spec.options()), most_rules=1000)
    assert [finding for finding in checkup.findings if not finding.passed] == []


def altered(environment, alter):
    """The environment, with `alter(tags, elements)` in place of its tags."""

    class Altered(ExactInterpreter):
        def tag(self, explanations, elements):
            return alter(environment.interpreter.tag(explanations, elements), elements)

    return evolve(environment, interpreter=Altered())


def with_universe(environment, ordered=True, **methods):
    beads = {bead: rest for bead, *rest in environment.universe.alphabet}
    universe = type("Faulty", (Sequences,), methods)(beads, 4, attributes=beads, ordered=ordered)
    return evolve(environment, universe=universe)


class Credulous(ExactInterpreter):
    def tag(self, explanations, elements):
        return np.ones((len(explanations), len(elements)), dtype=bool)


class Terse(Grammar):
    vocabulary = ("first",)


def sample_by_own_chance(self, count, random):
    return Sequences.sample(self, count, np.random.RandomState())


FAULTS = [
    (
        lambda e: with_universe(e, format=lambda self, row: Sequences.format(self, row)[::-1]),
        "elements",
        "must give back",
    ),
    (lambda e: evolve(e, language=Terse('start: "first" "is"')), "rules", "Add 'is'"),
    (lambda e: altered(e, lambda tags, _: tags.T), "meaning", "of shape"),
    (lambda e: altered(e, lambda tags, _: 1 / 0), "meaning", "test_checker.py, line"),
    (lambda e: evolve(e, interpreter=Credulous()), "meaning", "ill-formed"),
    (
        lambda e: altered(e, lambda tags, rows: tags & (rows.codes[:, 0] == 0)),
        "batching",
        "when the element is alone",
    ),
    (lambda e: with_universe(e, ordered=False), "order", "`ordered` to True"),
    (lambda e: altered(e, lambda tags, _: tags | True), "classes", "too small"),
    (lambda e: with_universe(e, sample=sample_by_own_chance), "determinism", "`random` argument"),
]


@pytest.mark.parametrize(("spoil", "check", "advice"), FAULTS)
def test_a_fault_fails_its_check_with_advice(toy, spoil, check, advice):
    checkup = elframe.check(spoil(toy.environment))
    assert [finding.check for finding in checkup.findings if finding.passed is False] == [check]
    with pytest.raises(ElframeError, match=advice):
        checkup.require()


@pytest.fixture
def slowed(toy, monkeypatch):
    """`slowed(a_call, a_tag)` is an environment that takes such seconds on a `clock` of its own."""

    def slowed(a_call, a_tag):
        def wait(tags, _):
            slowed.clock += a_call + a_tag * tags.size
            return tags

        return altered(toy.environment, wait)

    slowed.clock = 0
    monkeypatch.setattr(environment_checks, "perf_counter", lambda: slowed.clock)
    return slowed


def test_a_slow_interpreter_is_found_out_within_a_minute(slowed):
    with pytest.raises(ElframeError, match=r"check of speed.*about 32 minutes"):
        elframe.check(slowed(0, 0.02)).require()
    assert slowed.clock < 60


def test_the_fixed_cost_of_a_call_is_not_taken_for_slowness(slowed):
    assert elframe.check(slowed(3, 0)).passed


def test_a_call_that_never_returns_is_reported_and_given_up(toy, listener, monkeypatch):
    monkeypatch.setattr(checker, "_SILENT_SECONDS", 0.01)
    monkeypatch.setattr(checker, "_LONG", ("meaning",))
    monkeypatch.setattr(checker, "_LONG_LIMIT_SECONDS", 0.05)
    over = Event()
    stuck = altered(toy.environment, lambda tags, _: over.wait() and tags)
    checkup = elframe.check(stuck, progress=listener)
    over.set()
    with pytest.raises(ElframeError, match=r"check of meaning.*still at work"):
        checkup.require()
    assert "Checking meaning: 0.01 s so far, of at most 0.05." in listener.notes


def test_the_command_passes_a_sound_environment_with_its_options(cli):
    report = json.loads(cli("check", "toy", "-o", "env.length=5", "--json").stdout)
    assert report["passed"]
    assert "There are 243." in report["findings"][0]["detail"]


def test_the_command_finds_an_order_that_differs_between_processes(cli, install_plugin):
    source = """
import attrs, elframe, elframe_toy

def build(options):
    beads = elframe_toy.BEADS | dict.fromkeys("cdefh", ("red",))
    universe = elframe.Sequences(set(beads), 4, attributes=beads)
    return attrs.evolve(elframe_toy.build(), universe=universe)

@elframe.hookimpl
def elframe_environments():
    return [elframe.EnvironmentSpec("fickle", "", "elframe_fickle:build")]
"""
    install_plugin("elframe_fickle", source)
    last = cli("check", "fickle", status=1).stdout.splitlines()[-1]
    assert last.startswith("FAILED determinism") and "sort every set" in last

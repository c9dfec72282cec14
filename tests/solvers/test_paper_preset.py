from itertools import product

import numpy as np
from attrs import evolve

import elframe
from elframe import Config
from elframe_solvers.empiricists.taggers import build_tagger
from elframe_solvers.interpreter.specs import build_network
from elframe_solvers.recipes import PAPER, RECIPES, Schedule
from elframe_solvers.sizes import Sizes


def test_the_paper_preset_has_the_papers_sizes(make_context):
    training = elframe.Problem(Config(env="odeen", observations=10)).training
    spec = make_context(training, preset="paper").spec
    networks = build_network(spec, "transformer"), build_tagger(spec, "transformer", conscious=True)
    millions = [sum(p.numel() for p in network.parameters()) / 1e6 for network in networks]
    assert np.round(millions, 1).tolist() == [1.1, 6.9]


def test_the_paper_preset_forecasts_its_time_and_learns(
    tmp_path, write_lines, monkeypatch, listener
):
    sizes = Sizes(layers=2, heads=4, transformer=32, interpreter=32, dropout=0)
    schedule = Schedule(steps=300, batch=64, rate=3e-3, rounds=3, plain=True)
    tagger = evolve(PAPER.tagger, schedule=schedule)
    small = evolve(PAPER, sizes=sizes, evaluators={"transformer": schedule}, tagger=tagger)
    monkeypatch.setitem(RECIPES, "paper", small)
    # Small transformers need a small language: "a or c" holds of a row with either letter.
    rows = ["".join(letters) for letters in product("abcd.", repeat=2)]
    rules = [f"{first} or {second}" for first, second in product("abcd", repeat=2)]
    tags = {rule: [bool(set(row) & set(rule.split())) for row in rows] for rule in rules}
    seen = {rule: list(zip(rows, tags[rule], strict=True)) for rule in rules}
    folder = {
        "train": [{"explanation": rule, "observations": seen[rule]} for rule in rules],
        "test": [{"id": rule, "observations": seen[rule], "queries": rows} for rule in rules],
        "key": [{"id": rule, "answers": tags[rule]} for rule in rules],
    }
    for name, lines in folder.items():
        write_lines(tmp_path / f"{name}.jsonl", lines)
    # Guessing scores a half.
    for solver, least in {"crn": 0.8, "emp-c": 0.8, "emp-r": 0.6}.items():
        run = elframe.run(data=tmp_path, solver=solver, preset="paper", progress=listener)
        assert run.metrics["balanced_acc"] > least
    # The generator of crn is emp-c, which is therefore trained already.
    assert sum("will take about" in note for note in listener.notes) == 3

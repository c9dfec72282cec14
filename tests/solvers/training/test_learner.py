from pathlib import Path

import pytest
import torch

from elframe import ElframeError
from elframe_solvers.empiricists.solvers import RadicalEmpiricist
from elframe_solvers.generator.learned import LearnedGenerator
from elframe_solvers.interpreter.learned import LearnedInterpreter

STORED = Path(__file__).parents[2] / "stored" / "format-1"


@pytest.mark.parametrize(
    ("kind", "names"),
    [
        (LearnedInterpreter, {"trial counter", "trial matcher", "interpreter"}),
        (LearnedGenerator, {"interpreter", "features", "generator"}),
        (RadicalEmpiricist, {"radical empiricist"}),
    ],
)
def test_the_report_is_the_same_fresh_cached_or_loaded(toy, make_setup, tmp_path, kind, names):
    options = {"evaluator": "counter"} if "generator" in names else {}
    setup = make_setup(0.002, options=options, device="cpu")
    fresh, cached, loaded = (kind(setup) for _ in range(3))
    fresh.fit(toy.training)
    cached.fit(toy.training)
    fresh.save(tmp_path)
    loaded.load(tmp_path)
    assert (report := fresh.report()) == cached.report() == loaded.report()
    assert (report.device, report.threads) == ("cpu", torch.get_num_threads())
    assert ("evaluator" in report.choices) == ("interpreter" in names)
    assert all(report.losses[name] for name in names)


@pytest.mark.parametrize("name", ["crn", "paper"])
def test_each_part_reads_its_share_of_a_format_1_folder(toy, make_setup, tmp_path, name):
    board, found = toy.benchmark.games[0].board, []
    folders = [tmp_path / "interpreter", tmp_path / "generator"]
    for sources in ([STORED / name / "solver"] * 2, folders):
        parts = LearnedInterpreter(make_setup()), LearnedGenerator(make_setup())
        for part, source, folder in zip(parts, sources, folders, strict=True):
            part.load(source)
            part.save(folder)
        [proposed] = parts[1].propose([board], 5)
        found.append((proposed, parts[0].probabilities(proposed, board.elements).tolist()))
    assert found[0] == found[1]


def test_a_folder_without_the_part_says_so(make_setup):
    with pytest.raises(ElframeError, match="learned no generator"):
        LearnedGenerator(make_setup()).load(STORED / "exhaustive" / "solver")

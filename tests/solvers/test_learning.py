"""A short real training, which fails if `crn` stops learning Odeen."""

import elframe


def test_crn_learns_odeen():
    brief = {"solver.effort": 0.1, "solver.evaluator": "counter"}
    run = elframe.run(env="odeen", observations=100, games=100, options=brief)
    # These are about 0.65 and 0.99. The floors leave room for other hardware.
    assert run.metrics["r_acc"] >= 0.4
    assert run.record.training_accuracy >= 0.97

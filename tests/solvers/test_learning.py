"""A short real training, which fails if `crn` stops learning Odeen."""

import elframe


def test_crn_learns_odeen():
    brief = {"solver.effort": 0.1, "solver.evaluator": "counter"}
    run = elframe.run(env="odeen", observations=100, games=100, options=brief)
    # Seeds give about 0.6 and 0.99. Networks that learn nothing give 0 and at most 0.8.
    assert run.metrics["r_acc"] >= 0.4
    assert run.record.training_accuracy >= 0.97

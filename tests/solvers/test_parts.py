"""The learned generator and interpreter, each beside a user's own other part."""

import elframe

SMALL = {"env": "toy", "games": 2, "rules": 60}
BRIEF = {"solver.effort": 0.01, "solver.evaluator": "counter"}


def test_only_used_parts_are_trained_and_each_just_once(parts, trainings):
    elframe.run(generator=parts.Recaller(), options=BRIEF, **SMALL)
    assert trainings == ["interpreter"]
    rows = {"mine": {"interpreter": parts.Parity()}, "both learned": "crn"}
    assert not elframe.compare(solver=rows, options=BRIEF, **SMALL).failures
    assert trainings.count("interpreter") == trainings.count("generator") == 1

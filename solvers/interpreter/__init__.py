"""The learned interpreter.

- `evaluators/`: networks that tell whether one clause holds of an element.
- `network`: an evaluator, with a truth table for each way of joining clauses.
- `objectives`: what that learns from.
- `specs`: the table of evaluators.
- `selection`: the trial that picks one.
- `learned`: `LearnedInterpreter`, the part that a solver uses.
"""

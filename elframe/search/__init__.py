"""Conjecture and criticism, for any generator and any interpreter.

- `solver`: `Rationalist`, the solver that is made of the two.
- `loop`: asking for conjectures and revisions, within a budget.
- `criticism`: holding conjectures against boards.
- `posterior`: weighing the conjectures that are left, by prior and fit.
- `questions`: the element that best tells conjectures apart.
- `explaining`: what conjectures say of a user's own board.
- `enumeration`: the generator that lists the whole language.
"""

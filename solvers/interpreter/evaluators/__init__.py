"""Networks that tell whether a clause holds of an element. `..specs` lists them by name.

- `base`: their interface.
- `counter`: picks out places, counts or weighs them, and compares the totals.
- `matcher`: matches a pattern from left to right.
- `transformer`: the paper's.
"""

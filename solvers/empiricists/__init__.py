"""The paper's baselines, which go from a board straight to tags.

- `taggers`: their networks.
- `objective`: what those learn from.
- `solvers`: the radical empiricist, and the conscious one that also names a rule.
"""

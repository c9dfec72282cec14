"""What a solver is shown, and under which names.

- `wrappers`: solvers and parts that get nothing but renamed copies.
- `scrambling`: the names, real or made up.
"""

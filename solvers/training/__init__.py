"""Training networks, and keeping them.

- `objective`: what a network learns from.
- `optimisers`, `trainer`: the one training loop, which resumes what was interrupted.
- `context`: one call of `fit`, with its random numbers and its cache.
- `trained`: a trained network, and the folder in which it is saved.
- `learner`: `fit`, `save`, `load` and `report` for whatever has one such network.
"""

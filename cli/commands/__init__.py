"""A module for each command, which is a thin layer over the Python function of the same job.

- `run`, `compare`, `score`, `export`: experiments. `runs` and `cache` look after what they store.
- `tag`, `explain`, `play`: questions to a model. `dialogues` has the two sides of `play`.
- `list`, `new`, `check`: plugins.
- `options`: what several commands take.
"""

"""Tools for the authors of plugins.

- `scaffold`: `elframe new`, which fills in the `templates/`.
- `checker`: `elframe check`, which runs the `environment_checks` or the `solver_checks`.
- `sample_environment`: what a solver or a part is checked on, unless another is named.
"""

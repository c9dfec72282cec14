"""From an environment to a training set, games and their key.

- `builder` makes them, from the classes that `splits` deals out and the `pools` of rules and
  elements. `noise` flips tags afterwards, and `cache` keeps what was made.
- `boards`: the observations that leave one meaning. In an endless language they must also refute
  `rivals` outside the pool: `short_rules`, and near `edits` of the truth, built from `phrases`.
- `training_summary`: what is remembered of a training set. `leakage` holds games against it.
- `diagnostics`: what a user should know of a benchmark. `probe` hashes what an environment does.
"""

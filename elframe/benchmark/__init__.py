"""From an environment's classes to a training set, games and their key.

- `builder` settles the sizes, and draws each part. `splits` says which classes go where.
- `sources` gives a rule its observations, from the pool of elements or from its own examples.
- `boards` chooses elements that refute every other class, and the `rivals` beyond the pool.
- `noise` flips tags. `pools` draws rules and elements where no benchmark is needed.
- `cache` keeps the parts, and `probe` shows when an environment's behaviour has changed.
- `training_summary` is what a saved model keeps of its data, with a `sketch` of its tags.
  `leakage` finds from that the games which training gave away, and their `lookalikes`.
- `diagnostics` describes the data before a run.
"""

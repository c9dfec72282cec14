"""How environments, solvers, generators and interpreters are offered and found.

- `specs`: what a plugin offers, its hooks, and the `Setup` that its code receives.
- `registry`: the installed plugins; `listing` describes them.
- `options`: from what a user typed to typed values.
- `components`: a spec with its options, or a user's object in its place.
- `builtin`: the exact interpreter and the enumerating generator.
- `gymnasium`: the name of the active game there.
"""

"""The learned interpreter.

- `network`: what its two kinds of network have in common.
- `general_network`: words as layers, for any language. `trie` lets sentences share work.
- `clause_network`: for flat languages, one of the `evaluators/`, and truth tables.
- `objectives`: what they learn from.
- `specs`: the table of evaluators.
- `selection`: the trial that picks one.
- `learned`: `LearnedInterpreter`, the part that a solver uses.
"""

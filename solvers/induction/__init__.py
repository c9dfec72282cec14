"""A language's syntax, induced from its sentences with no grammar at hand.

- `vocabulary`: words as numbers.
- `invariants`: the counting laws that every sentence obeys.
- `clauses`: connectives, and the clauses between them.
- `word_classes`: words that can stand in for each other.
- `phrases`: the parts of a clause.
- `syntax`: all of those findings together.
- `patterns`, `sampler`: new sentences and edits that fit them.
"""

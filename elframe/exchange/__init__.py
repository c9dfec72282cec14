"""Benchmarks for solvers that run elsewhere.

- `exporting` writes one, and `descriptions` remembers how, so that nobody repeats its options.
- `scoring` marks the answers, which `answer_files` reads and `batches` adds up.
- `rewards` marks one answer, for training.
"""

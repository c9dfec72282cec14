"""Benchmarks for solvers that run elsewhere: `exporting` writes one, and `scoring` marks it."""

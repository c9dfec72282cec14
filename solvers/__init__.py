"""Solvers that learn an unknown language from explained phenomena."""

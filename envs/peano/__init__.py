"""Peano: arithmetic on the naturals, and mental models that learn it from axioms."""

"""Test environments that show whether a solver depends on the shape of a language.

Their grammars were fixed before any solver ran on them. Never change one to suit a solver.
"""

"""Putting questions to a model: single `queries`, and `games` between it and a person."""

"""Peano's entry point."""

from elframe import EnvironmentSpec, hookimpl


@hookimpl
def elframe_environments() -> list[EnvironmentSpec]:
    summary = "Tuples of four naturals, and first-order formulas over 0, S, +, = and >"
    return [EnvironmentSpec("peano", summary, "elframe_peano.environment:build")]

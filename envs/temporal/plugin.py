"""The entry point of `temporal`."""

from elframe import EnvironmentSpec, hookimpl


@hookimpl
def elframe_environments() -> list[EnvironmentSpec]:
    summary = "Traces of four to eight steps, and nested formulas of linear temporal logic"
    return [EnvironmentSpec("temporal", summary, "elframe_temporal.environment:build")]

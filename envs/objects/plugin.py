"""The entry point of the objects environment."""

from elframe import EnvironmentSpec, hookimpl


@hookimpl
def elframe_environments() -> list[EnvironmentSpec]:
    summary = "One object among others, and quantified rules that compare shape, colour and size"
    return [EnvironmentSpec("objects", summary, "elframe_objects.environment:build")]

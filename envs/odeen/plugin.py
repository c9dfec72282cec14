"""Odeen's entry point."""

from elframe import EnvironmentSpec, hookimpl

from .options import Options


@hookimpl
def elframe_environments() -> list[EnvironmentSpec]:
    summary = "Rows of six coloured pieces, and 24,794 rules that count them"
    return [EnvironmentSpec("odeen", summary, "elframe_odeen.environment:build", options=Options)]

"""The entry point of the regex environment and of its generator."""

from elframe import EnvironmentSpec, GeneratorSpec, hookimpl


@hookimpl
def elframe_environments() -> list[EnvironmentSpec]:
    summary = "ASCII strings, and regular expressions that match them"
    target = "elframe_regex.environment:build"
    parts = {"generator": "patterns", "interpreter": "exact"}
    return [EnvironmentSpec("regex", summary, target, explain_with=parts)]


@hookimpl
def elframe_generators() -> list[GeneratorSpec]:
    summary = "Infers regular expressions from a prior over patterns, with no training"
    target = "elframe_regex.synthesis.generator:build"
    return [
        GeneratorSpec("patterns", summary, target, environment="regex", given=("pattern prior",))
    ]

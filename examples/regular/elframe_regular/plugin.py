"""The entry point, and the environment's options."""

from attrs import frozen, validators

from elframe import EnvironmentSpec, hookimpl, option


@frozen
class Options:
    letters: int = option(2, "Letters in the alphabet, 2 to 4", validator=validators.in_((2, 3, 4)))
    length: int = option(
        8, "The longest string, 4 to 12", validator=[validators.ge(4), validators.le(12)]
    )


@hookimpl
def elframe_environments() -> list[EnvironmentSpec]:
    summary = "Strings of up to eight letters, and regular expressions that match them whole"
    target = "elframe_regular.environment:build"
    return [EnvironmentSpec("regular", summary, target, version=2, options=Options)]

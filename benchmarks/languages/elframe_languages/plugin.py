"""The entry point."""

from elframe import EnvironmentSpec, hookimpl

_SUMMARIES = {
    "beads": "Strings of beads; operators come before their operands",
    "weather": "A week's weather; up to three clauses, with negation and if ... then",
    "parade": "Animals in single file; no connective, with synonyms and free word order",
    "grid": "Three rows of four cells; lines, edges, neighbours and counts",
    "map": "Things with coordinates; directions, distances and relative clauses",
    "cards": "A hand of cards; verbs come last, with sums, thresholds, unless and implies",
}
_VERSIONS = {"parade": 2}


@hookimpl
def elframe_environments() -> list[EnvironmentSpec]:
    return [
        EnvironmentSpec(
            name, summary, f"elframe_languages.{name}:build", version=_VERSIONS.get(name, 1)
        )
        for name, summary in _SUMMARIES.items()
    ]

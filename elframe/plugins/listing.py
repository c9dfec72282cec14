"""What is installed."""

from typing import Any

from elframe.errors import describe

from .options import list_options
from .registry import registry
from .specs import (
    BUILT_IN_INTERPRETERS,
    CommandSpec,
    EnvironmentSpec,
    InterpreterSpec,
    SolverSpec,
    Spec,
)


def list_plugins() -> dict[str, list[dict[str, Any]]]:
    """The `environments`, `solvers`, `interpreters` and `commands`, and what `failed` to load."""
    found = registry()
    failed = list(found.failures)

    def entries(kind: type[Spec], *fields: str) -> list[dict[str, Any]]:
        listed = []
        for spec in found.specs(kind):
            package = found.offer(spec).package
            entry = {name: getattr(spec, name) for name in ("name", "summary", *fields)}
            try:
                options = list_options(entry["options"]) if "options" in entry else []
            except Exception as error:
                failed.append({"plugin": spec.name, "package": package, "reason": describe(error)})
            else:
                listed.append(entry | {"package": package, "options": options})
        return listed

    built_in: list[dict[str, Any]] = [
        {"name": name, "summary": summary, "environment": None, "package": "elframe", "options": []}
        for name, summary in BUILT_IN_INTERPRETERS.items()
    ]
    return {
        "environments": entries(EnvironmentSpec, "version", "options"),
        "solvers": entries(SolverSpec, "takes_interpreter", "needs_rules", "options"),
        "interpreters": built_in + entries(InterpreterSpec, "environment", "given"),
        "commands": entries(CommandSpec),
        "failed": failed,
    }

"""What is installed."""

from typing import Any

from elframe.errors import describe

from .options import list_options
from .registry import registry
from .specs import (
    ANY,
    LEARNED,
    CommandSpec,
    EnvironmentSpec,
    GeneratorSpec,
    InterpreterSpec,
    NoOptions,
    SolverSpec,
    Spec,
)


def list_plugins() -> dict[str, list[dict[str, Any]]]:
    """The `environments`, `solvers`, `generators`, `interpreters`, `commands`, and the `failed`."""
    found = registry()
    failed = list(found.failures)

    def entries(kind: type[Spec], *fields: str) -> list[dict[str, Any]]:
        listed = []
        for spec in found.specs(kind):
            package = found.offer(spec).package
            entry = {name: getattr(spec, name) for name in ("name", "summary", *fields)}
            if entry.get("environment") == ANY:
                entry["environment"] = None
            try:
                options = [option for kind in _options(spec) for option in list_options(kind)]
                options = list({option["name"]: option for option in options}.values())
            except Exception as error:
                failed.append({"plugin": spec.name, "package": package, "reason": describe(error)})
            else:
                listed.append(entry | {"package": package, "options": options})
        return listed

    return {
        "environments": entries(EnvironmentSpec, "version"),
        "solvers": entries(SolverSpec, "takes_interpreter", "needs_rules", "generator"),
        "generators": entries(GeneratorSpec, "environment", "given"),
        "interpreters": entries(InterpreterSpec, "environment", "given"),
        "commands": entries(CommandSpec),
        "failed": failed,
    }


def _options(spec: Spec) -> list[type]:
    """A solver that is made of parts also takes the options of its usual ones."""
    specs = [spec]
    if isinstance(spec, SolverSpec) and spec.generator:
        find = registry().find
        specs += [find(InterpreterSpec, LEARNED), find(GeneratorSpec, spec.generator)]
    return [getattr(one, "options", NoOptions) for one in specs]

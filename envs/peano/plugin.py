"""Peano's entry point."""

from elframe import CommandSpec, EnvironmentSpec, InterpreterSpec, hookimpl


@hookimpl
def elframe_environments() -> list[EnvironmentSpec]:
    summary = "Tuples of four naturals, and first-order formulas over 0, S, +, = and >"
    return [EnvironmentSpec("peano", summary, "elframe_peano.environment:build")]


@hookimpl
def elframe_interpreters() -> list[InterpreterSpec]:
    summaries = {
        "parametric": "Affine maps and a half-space, learned from the axioms of arithmetic",
        "prototype": "Prototypes of an order, learned from its axioms; abstains on S, + and exists",
    }
    return [
        InterpreterSpec(
            name,
            summary,
            f"elframe_peano.models:{name}_interpreter",
            environment="peano",
            given=("axioms", "parsed formulas"),
        )
        for name, summary in summaries.items()
    ]


@hookimpl
def elframe_commands() -> list[CommandSpec]:
    summary = "Judge sentences of arithmetic with a mental model, or draw the models"
    return [CommandSpec("peano", summary, "elframe_peano.commands:peano")]

"""The parts that need nothing but the core. They come through the same hooks as any others."""

from elframe.environment import Environment
from elframe.interfaces import Interpreter

from .specs import ANY, GeneratorSpec, InterpreterSpec, hookimpl


def exact(environment: Environment, seed: int) -> Interpreter:
    return environment.interpreter


@hookimpl
def elframe_interpreters() -> list[InterpreterSpec]:
    return [InterpreterSpec("exact", "The environment's own meaning", exact, environment=ANY)]


@hookimpl
def elframe_generators() -> list[GeneratorSpec]:
    return [
        GeneratorSpec(
            "enumeration",
            "Every rule of the language, shortest first",
            "elframe.search.enumeration:Enumeration",
            needs_rules=True,
            takes_budget=False,
        )
    ]

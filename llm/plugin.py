"""The entry point of language models."""

from elframe import GeneratorSpec, InterpreterSpec, SolverSpec, hookimpl

from .options import GeneratorOptions, InterpreterOptions, SolverOptions

_GIVEN = ("pretrained model",)


@hookimpl
def elframe_solvers() -> list[SolverSpec]:
    return [
        SolverSpec(
            "llm",
            "A language model, which reads explained phenomena and then explains the board",
            "elframe_llm.solver:ChatSolver",
            options=SolverOptions,
            takes_interpreter=True,
            needs_interpreter=True,
            takes_budget=False,
            given=_GIVEN,
        )
    ]


@hookimpl
def elframe_generators() -> list[GeneratorSpec]:
    summary = "A language model, which proposes explanations and revises the refuted ones"
    target = "elframe_llm.generator:ChatGenerator"
    return [GeneratorSpec("llm", summary, target, options=GeneratorOptions, given=_GIVEN)]


@hookimpl
def elframe_interpreters() -> list[InterpreterSpec]:
    summary = "A language model, which reads explained phenomena and then tags"
    target = "elframe_llm.interpreter:ChatInterpreter"
    return [InterpreterSpec("llm", summary, target, options=InterpreterOptions, given=_GIVEN)]

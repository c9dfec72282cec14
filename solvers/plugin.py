"""The solvers' entry point, and their options."""

from attrs import frozen, validators

from elframe import GeneratorSpec, InterpreterSpec, SolverSpec, hookimpl, option

from .recipes import RECIPES

AUTO = "auto"
_EVALUATORS = [kind for recipe in RECIPES.values() for kind in recipe.evaluators]


@frozen
class Options:
    effort: float = option(
        1.0,
        "Scales the number of training steps",
        validator=[validators.gt(0), validators.le(100)],
    )


@frozen
class InterpreterOptions(Options):
    evaluator: str = option(
        AUTO,
        f"The interpreter's network ({', '.join(_EVALUATORS)}). With {AUTO}, a trial picks one",
        validator=validators.in_([AUTO, *_EVALUATORS]),
    )


@frozen
class GeneratorOptions(InterpreterOptions):
    """The interpreter's options are those of the one that tags the dreams."""

    dreaming: bool = option(True, "Train the generator on made-up explanations too (fast preset)")


@frozen
class ConsciousOptions(Options):
    beams: int | None = option(
        None,
        "Width of the search for its one guess: by default 1, or 300 with the paper preset",
        validator=validators.optional([validators.ge(1), validators.le(1000)]),
    )


@hookimpl
def elframe_generators() -> list[GeneratorSpec]:
    summary = "A network that learns from the training data to guess a board's explanation"
    target = "elframe_solvers.generator.learned:LearnedGenerator"
    return [GeneratorSpec("learned", summary, target, options=GeneratorOptions)]


@hookimpl
def elframe_interpreters() -> list[InterpreterSpec]:
    summary = "A network that learns from the training data what explanations mean"
    target = "elframe_solvers.interpreter.learned:LearnedInterpreter"
    return [InterpreterSpec("learned", summary, target, options=InterpreterOptions)]


@hookimpl
def elframe_solvers() -> list[SolverSpec]:
    return [
        SolverSpec(
            "crn",
            "Critical rationalist network: conjectures explanations, and criticises them",
            "elframe:Rationalist",
            generator="learned",
            takes_interpreter=True,
        ),
        SolverSpec(
            "exhaustive",
            "Criticises every rule of the language",
            "elframe:Rationalist",
            generator="enumeration",
            takes_interpreter=True,
            needs_rules=True,
        ),
        SolverSpec(
            "emp-r",
            "Radical empiricist: tags straight from the board, and ignores explanations",
            "elframe_solvers.empiricists.solvers:RadicalEmpiricist",
            options=Options,
            explains=False,
        ),
        SolverSpec(
            "emp-c",
            "Conscious empiricist: tags straight from the board, and also guesses a rule",
            "elframe_solvers.empiricists.solvers:ConsciousEmpiricist",
            options=ConsciousOptions,
        ),
    ]

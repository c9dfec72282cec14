"""A problem together with a solver that has learned it."""

from collections.abc import Sequence
from functools import cached_property

from .config import Config
from .elements import Elements
from .errors import ElframeError, check_words, located
from .files import home
from .hashing import derive_seed
from .interfaces import Interpreter, Solver
from .plugins import Setup
from .problem import Problem
from .progress import Progress
from .registry import registry
from .screen import Screened, Translated
from .workshop import Workshop


class Model:
    """Nothing is built or trained until it is needed, and trained parts come from the cache.

    Whatever `config.scramble` says, everything here is in the problem's own names.
    """

    def __init__(self, config: Config, progress: Progress | None = None) -> None:
        self.config, self.progress = config, progress or Progress()
        self.problem = Problem(config, self.progress)

    @cached_property
    def solver(self) -> Solver:
        """The solver, fitted."""
        solver = self.new_solver()
        solver.fit(self.problem.training)
        return solver

    def new_solver(self) -> Solver:
        """The solver, before `fit` or `load`."""
        config, naming = self.config, self.problem.naming
        config.check_solver()
        spec, interpreter, rules = config.solver_spec, self.ready_made, None
        if interpreter and config.scramble:
            interpreter = Translated(interpreter, naming.reveal, naming.reveal_elements)
        if spec.needs_rules:
            rules = sorted(map(naming.hide, self.problem.semantics.rules))
        setup = Setup(
            options=config.solver_options,
            seed=derive_seed(config.seed, "solver"),
            conjectures=config.conjectures,
            strict=config.strict,
            preset=config.preset,
            device=config.device,
            interpreter=interpreter,
            rules=rules,
            workshop=Workshop(home() / "cache", (spec.target,), self.progress),
            progress=self.progress,
        )
        solver = registry().build(spec, setup)
        if config.active and config.questions == "chosen" and type(solver).ask is Solver.ask:
            raise ElframeError(
                f"The solver {config.solver!r} cannot choose questions. Name another, or give "
                "`run` the option --questions random."
            )
        return Screened(solver, naming)

    @cached_property
    def ready_made(self) -> Interpreter | None:
        """The interpreter that the configuration names, unless that is the learned one."""
        spec, environment = self.config.interpreter_spec, self.problem.environment
        if environment is None or self.config.interpreter == "learned":
            return None
        if spec is None:
            return environment.interpreter
        made: Interpreter = registry().build(
            spec, environment, derive_seed(self.config.seed, "interpreter")
        )
        return made

    @property
    def interpreter(self) -> Interpreter:
        """The ready-made interpreter, or else the one that the solver learns."""
        if interpreter := self.ready_made or self.solver.interpreter:
            return interpreter
        raise ElframeError(f"The solver {self.config.solver!r} does not learn an interpreter.")

    def tag(self, explanation: str, elements: Sequence[object]) -> list[bool]:
        """Whether the explanation holds of each element, written as on the command line."""
        if isinstance(elements, str):
            raise ElframeError(f"Expected a list of elements, such as [{elements!r}].")
        notation, parsed = self.problem.notation, []
        for number, element in enumerate(elements, start=1):
            with located(f"Element {number}"):
                parsed.append(notation.typed(element))
        explanation = notation.explanation(explanation)
        if self.ready_made is None:
            # Said now, and not after minutes of training.
            check_words(explanation, self.problem.training.words, "Training never shows the word")
        interpreter = self.interpreter
        if not all(map(interpreter.knows, explanation.split())):
            known = list(filter(interpreter.knows, self.problem.words))
            check_words(explanation, known, "The interpreter does not know the word")
        tags: list[bool] = interpreter.tag([explanation], Elements.of(parsed))[0].tolist()
        return tags


def tag(
    explanation: str,
    elements: Sequence[object],
    *,
    progress: Progress | None = None,
    **settings: object,
) -> list[bool]:
    """Whether an explanation holds of each element. `settings` are the fields of `Config`.

    The interpreter is the environment's exact one, unless another is named or there is only data.
    """
    usual = "learned" if settings.get("env") is None else "exact"
    config = Config.of(**settings | {"interpreter": settings.get("interpreter") or usual})
    if config.interpreter != "learned" and settings.get("solver") is not None:
        raise ElframeError("--solver only applies here with --interpreter learned.")
    return Model(config, progress).tag(explanation, elements)

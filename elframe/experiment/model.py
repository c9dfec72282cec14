"""A problem together with a solver that has learned it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import overload

from elframe.cache.entries import workshop
from elframe.data.board_csv import Board, Row, observations, read_any
from elframe.elements import Elements
from elframe.errors import ElframeError, check_words, located
from elframe.files import check_free, drafts, user_path
from elframe.hashing import derive_seed
from elframe.interfaces import Interpreter, Solver
from elframe.plugins.registry import registry
from elframe.plugins.specs import Setup
from elframe.progress import Progress

from .config import Config
from .explaining import Explained, examine
from .isolation import IsolatedSolver, Translated
from .problem import Problem
from .provenance import provenance
from .saved import ENTRIES, write_model


class Model:
    """Nothing is built or trained until it is needed, and trained parts come from the cache.

    Whatever `config.scramble` says, everything here is in the problem's own names.
    """

    def __init__(self, config: Config, progress: Progress | None = None) -> None:
        self.config, self.progress = config, progress or Progress()
        self.problem = Problem(config, self.progress)

    def __repr__(self) -> str:
        return f"<Model {self.config.label('solver')} on {self.config.problem or 'its own data'}>"

    @overload
    def tag(self, explanation: str, elements: str) -> bool: ...  # type: ignore[overload-overlap]
    @overload
    def tag(self, explanation: str, elements: Sequence[object]) -> list[bool]: ...
    def tag(self, explanation: str, elements: Sequence[object]) -> bool | list[bool]:
        """Whether the explanation holds of each element, or of one, as the command line has it."""
        if isinstance(elements, str):
            return self.tag(explanation, [elements])[0]
        notation, parsed = self.problem.notation, []
        for number, element in enumerate(elements, start=1):
            with located(f"Element {number}"):
                parsed.append(notation.typed(element))
        explanation = notation.explanation(explanation)
        if self.ready_made is None:
            # Said now, and not after minutes of training.
            check_words(
                explanation, self.problem.training_summary.words, "Training never shows the word"
            )
            self._remark_on_form(explanation)
        interpreter = self.interpreter
        if not all(map(interpreter.knows, explanation.split())):
            known = list(filter(interpreter.knows, self.problem.words))
            check_words(explanation, known, "The interpreter does not know the word")
        tags: list[bool] = interpreter.tag([explanation], Elements.of(parsed))[0].tolist()
        return tags

    def _remark_on_form(self, explanation: str) -> None:
        """A learned interpreter makes sense of ill-formed text, which may well be a slip."""
        try:
            if self.problem.environment:
                self.problem.environment.language.parse(explanation)
        except ElframeError as error:
            self.progress.note(f"This is ill formed, so its tags are only a guess. {error}")

    def explain(self, board: Board) -> Explained:
        """What explains the board, as `elframe explain` says."""
        self.config.check_solver()
        rows = read_any(board, self.problem.universe)
        if len({row.tag for row in rows}) == 1:
            self.progress.note("Every row has the same tag. Add one with the other to say more.")
        return self.explain_rows(rows)

    def explain_rows(self, rows: Sequence[Row]) -> Explained:
        """The solver conjectures, and the judge then checks all that it said."""
        silent = ElframeError(f"The solver {self.config.solver!r} tags, but gives no explanations.")
        if not self.config.solver_spec.explains:
            raise silent
        answer = self.solver.explain(observations(rows))
        said = [answer.explanation, *(rival.explanation for rival in answer.rivals)]
        conjectures = [text for text in dict.fromkeys(said) if text]
        if answer.tags is not None and not conjectures:
            raise silent
        exact = self.problem.environment is not None
        return examine(conjectures, rows, self.judge, exact, self.problem.universe)

    def save(self, folder: str | PathLike[str]) -> None:
        """Keeps the trained solver in a folder, from which `load` brings it back."""
        self.check_savable(user_path(folder))
        with self.saving(user_path(folder)):
            pass

    @contextmanager
    def saving(self, folder: Path) -> Iterator[None]:
        """Writes the solver as it is now, and puts it in the folder if the block ends well."""
        solver = self.solver
        with drafts(folder, ENTRIES) as draft:
            write_model(draft, solver, self.problem.training_summary, provenance(self.config))
            yield

    def check_savable(self, folder: Path) -> None:
        """Refuses, before any training, a model or a folder with which saving would fail."""
        if self.config.load is not None:
            raise ElframeError(f"This model is saved already: copy the folder {self.config.load}.")
        check_free(folder, ENTRIES)
        if not (self.built.has("save") and self.built.has("load")):
            raise ElframeError(f"The solver {self.config.solver!r} cannot be saved.")

    @cached_property
    def solver(self) -> Solver:
        """The solver, fitted or loaded."""
        solver, saved = self.built, self.config.saved
        if saved:
            saved.restore(solver)
        else:
            solver.fit(self.problem.training)
        return solver

    @cached_property
    def built(self) -> IsolatedSolver:
        """The solver, whether or not it is fitted yet."""
        config, naming = self.config, self.problem.naming
        config.check_solver()
        spec, interpreter, rules = config.solver_spec, self.ready_made, None
        if interpreter and config.scramble:
            interpreter = Translated(interpreter, naming.reveal, naming.reveal_elements)
        if spec.needs_rules:
            rules = sorted(map(naming.hide, self.problem.semantics.rules))
        setup = Setup(
            options=config.solver_options,
            seed=derive_seed(config.as_trained("seed"), "solver"),
            conjectures=config.conjectures,
            strict=config.strict,
            preset=config.preset,
            device=config.device,
            interpreter=interpreter,
            rules=rules,
            workshop=workshop([spec.target], self.progress),
            progress=self.progress,
        )
        solver = IsolatedSolver(registry().build(spec, setup), naming)
        if config.active and config.questions == "chosen" and not solver.has("ask"):
            raise ElframeError(
                f"The solver {config.solver!r} cannot choose questions. Name another, or give "
                "`run` the option --questions random."
            )
        return solver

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

    @property
    def judge(self) -> Interpreter:
        """The exact interpreter if there is one. A user wants the truth, not a fair benchmark."""
        environment = self.problem.environment
        return environment.interpreter if environment else self.interpreter

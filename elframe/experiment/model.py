"""A problem together with a solver that has learned it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any, Self, overload

from elframe.arguments import checked
from elframe.data.board_csv import Board, BoardRow, observations, read_any, remarks
from elframe.elements import Elements
from elframe.errors import ElframeError, check_words, located
from elframe.files import check_free, drafts, user_path
from elframe.interfaces import Interpreter, Solver, overrides
from elframe.plugins.specs import LEARNED
from elframe.progress import Progress
from elframe.records import Observations
from elframe.search.explaining import Explained, examine

from .assembly import Assembly
from .config import Config
from .plan import Plan
from .problem import Problem
from .provenance import provenance
from .saved import ENTRIES, write_model

Words = str | list[str]
"""An explanation, or its tokens."""


class Model:
    """Nothing is built or trained until it is needed, and trained parts come from the cache.

    Whatever `config.scramble` says, everything here is in the problem's own names.
    """

    @checked
    def __init__(self, config: Config, progress: Progress | None = None) -> None:
        self.config, self.progress = config, progress or Progress()
        self.plan = Plan.of(config).check()
        self.problem = Problem(config, self.progress)
        self.assembly = Assembly(self.plan, self.problem)

    def __repr__(self) -> str:
        return f"<Model {self.plan.label} on {self.plan.problem_label or 'its own data'}>"

    def build(self) -> Self:
        """Makes the environment, the solver and its parts, which refuse what they cannot do."""
        if self.plan.env:
            self.problem.require_environment()
        solver = self.assembly.member("solver").learner
        must_ask = self.config.active and self.config.questions == "chosen"
        if must_ask and not overrides(solver, "ask"):
            raise ElframeError(
                f"The solver {self.plan.label!r} cannot choose questions. Name another, or set "
                "--questions to random."
            )
        return self

    def fit(self) -> Self:
        """Trains or loads whichever of the solver and its parts learn, unless that is done."""
        self.build()
        for role in self.plan.parts:
            self.assembly.fit(role)
        return self

    @property
    def solver(self) -> Solver:
        """The solver, after `fit`."""
        return self.fit().assembly.solver()

    @property
    def interpreter(self) -> Interpreter:
        """The run's interpreter, or else the one that the solver learns. Nothing more is fitted."""
        if (interpreter := self.assembly.interpreter()) is None:
            raise ElframeError(f"The solver {self.plan.label!r} does not learn an interpreter.")
        return interpreter

    @property
    def judge(self) -> Interpreter:
        """The exact interpreter if there is one. A user wants the truth, not a fair benchmark."""
        environment = self.problem.environment
        return environment.interpreter if environment else self.interpreter

    @overload
    def tag(self, explanation: Words, elements: str) -> bool: ...  # type: ignore[overload-overlap]
    @overload
    def tag(self, explanation: Words, elements: Iterable[object]) -> list[bool]: ...
    def tag(self, explanation: Words, elements: Iterable[object]) -> bool | list[bool]:
        """Whether the explanation holds of each element, or of one, as the command line has it."""
        if isinstance(elements, str):
            return self.tag(explanation, [elements])[0]
        parser, parsed = self.problem.parser, []
        for number, element in enumerate(_column(elements), start=1):
            with located(f"Element {number}"):
                parsed.append(parser.typed(element))
        explanation = parser.explanation(explanation)
        if self.config.interpreter == LEARNED:
            # Said now, and not after minutes of training.
            words = self.problem.training_summary.words
            check_words(explanation, words, "Training never shows the word")
            self._remark_on_guess(explanation)
        interpreter = self.interpreter
        if not all(map(interpreter.knows, explanation.split())):
            known = list(filter(interpreter.knows, self.problem.words))
            check_words(explanation, known, "The interpreter does not know the word")
        tags: list[bool] = interpreter.tag([explanation], Elements.of(parsed))[0].tolist()
        return tags

    def _remark_on_guess(self, explanation: str) -> None:
        """A learned interpreter makes sense even of ill-formed text, which may well be a slip."""
        try:
            if self.problem.environment:
                self.problem.environment.language.parse(explanation)
        except ElframeError as error:
            self.progress.note(f"This is ill formed, so its tags are only a guess. {error.message}")
        else:
            self.progress.note("These tags are a learned interpreter's guess, and can be wrong.")

    def explain(self, board: Board | Observations) -> Explained:
        """What explains the board, as `elframe explain` says."""
        if isinstance(board, Observations):
            board = zip(board.elements, board.tags.tolist(), strict=True)
        rows = read_any(board, self.problem.universe)
        for remark in remarks(rows, self.problem.universe):
            self.progress.note(remark)
        return self.explain_rows(rows)

    def explain_rows(self, rows: Sequence[BoardRow]) -> Explained:
        """The solver conjectures, and the judge then checks all that it said."""
        silent = ElframeError(f"The solver {self.plan.label!r} tags, but gives no explanations.")
        if not self.plan.parts["solver"].spec.explains:
            raise silent
        answer = self.solver.explain(observations(rows))
        said = [answer.explanation, *(rival.explanation for rival in answer.rivals)]
        conjectures = [text for text in dict.fromkeys(said) if text]
        if answer.tags is not None and not conjectures:
            raise silent
        if any(part.spec.needs_rules for part in self.plan.parts.values()):
            for note in self.problem.semantics.record()["notes"]:
                self.progress.note(f"The language is too large to search in full. {note}")
        return examine(
            conjectures, rows, self.judge, self.problem.environment, self.problem.universe
        )

    def save(self, folder: str | PathLike[str]) -> None:
        """Keeps the trained solver in a folder, from which `load` brings it back."""
        self.check_savable(user_path(folder))
        with self.saving(user_path(folder)):
            pass

    @contextmanager
    def saving(self, folder: Path) -> Iterator[None]:
        """Writes the solver as it is now, and puts it in the folder if the block ends well."""
        learners, facts = self.fit().assembly.learners, provenance(self.plan, self.problem)
        with drafts(folder, ENTRIES) as draft:
            write_model(draft, learners, self.problem.summary_to_save, facts)
            yield

    def check_savable(self, folder: Path) -> None:
        """Refuses, before any training, a model or a folder with which saving would fail."""
        if self.config.load is not None:
            raise ElframeError(f"This model is saved already: copy the folder {self.config.load}.")
        check_free(folder, ENTRIES)
        self.assembly.check_savable()


def _column(elements: Any) -> Iterable[object]:
    """The elements of a list, or of a DataFrame."""
    if isinstance(elements, Iterable) and not hasattr(elements, "columns"):
        return elements
    if "element" in getattr(elements, "columns", ()):
        return list(elements["element"])
    raise ElframeError(
        "Expected an element, a list of them, or a DataFrame with the column `element`, and not "
        f"this {type(elements).__name__}."
    )

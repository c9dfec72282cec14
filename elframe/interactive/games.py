"""The game between a person and elframe, in both directions, with no terminal in sight."""

from collections.abc import Iterable

import numpy as np

from elframe.arrays import Bools
from elframe.benchmark.pools import some_elements, some_examples, some_rules
from elframe.data.board_csv import BoardRow, observations
from elframe.elements import Element, Elements, identity
from elframe.environment import Environment
from elframe.errors import ElframeError, suggest
from elframe.experiment.active import CANDIDATES, EXAMPLES, next_question
from elframe.experiment.model import Model
from elframe.hashing import Random, stream
from elframe.search.explaining import Explained
from elframe.semantics import MAX_ELEMENTS, MAX_RULES
from elframe.sparse import counterexamples

_FAIR = 0.05  # A secret with a rarer tag than this is a search for a needle, and no fun.
_TRIES, _TRIAL, _LEADING = 200, 64, 16


class Riddle:
    """elframe knows a rule, and the player experiments."""

    def __init__(self, environment: Environment, seed: int, kind: str | None = None) -> None:
        self._environment, random = environment, stream(seed, "riddle")
        examples = environment.examples
        if examples is None:
            self._pool = some_elements(environment.universe, MAX_ELEMENTS, random)
        rules = some_rules(environment.language, MAX_RULES, random, sampled=10 * _TRIES)
        self.secret = self._choose(rules, kind, random)
        if examples is not None:
            self._pool = examples.draw(self.secret, EXAMPLES, random).elements
        truth = self._tag(self.secret, self._pool)
        self.board: dict[Element, bool] = {}
        """All that the player has been shown, which starts as one example of each tag."""
        for tag in (True, False):
            self._show(self._pool[truth == tag])

    def test(self, element: Element) -> bool:
        """The secret's tag for an element."""
        self.board[element] = bool(self._tag(self.secret, Elements.of([element]))[0])
        return self.board[element]

    def guess(self, rule: str) -> Element | None:
        """None if the rule means what the secret does, and otherwise a counterexample."""
        self._environment.language.parse(rule)
        # One that the player has already seen gives nothing new away.
        for element, tag in zip(self.board, self._tag(rule, Elements.of(self.board)), strict=True):
            if tag != self.board[element]:
                return element
        interpreter, examples = self._environment.interpreter, self._environment.examples
        differing = self._pool[np.not_equal(*interpreter.tag([rule, self.secret], self._pool))]
        if examples and not len(differing):
            differing = counterexamples(examples, interpreter, rule, self.secret)
        return self._show(differing) if len(differing) else None

    def _choose(self, rules: list[str], kind: str | None, random: Random) -> str:
        environment = self._environment
        rules = [rule for rule in rules if not environment.is_rival_only(rule)]
        if kind is not None:
            if kind not in (kinds := set(map(environment.kind, rules))):
                raise ElframeError(f"There is no kind of rule {kind!r}. {suggest(kind, kinds)}")
            rules = [rule for rule in rules if environment.kind(rule) == kind]
        rules = rules[:_TRIES]
        if examples := environment.examples:
            drawn = (examples.draw(rule, _TRIAL, random).tags for rule in rules)
            shares = np.array([tags.sum() / max(len(tags), 1) for tags in drawn])
        else:
            shares = environment.interpreter.tag(rules, self._pool[:CANDIDATES]).mean(axis=1)
        fairness = np.minimum(np.minimum(shares, 1 - shares), _FAIR)
        if not fairness.any():
            raise ElframeError("These rules hold of everything or of nothing: none makes a game.")
        return rules[int(fairness.argmax())]

    def _show(self, elements: Elements) -> Element:
        [element] = elements[:1]  # The pool is in random order.
        self.test(element)
        return element

    def _tag(self, rule: str, elements: Elements) -> Bools:
        tags: Bools = self._environment.interpreter.tag([rule], elements)[0]
        return tags


class Interview:
    """The player knows a rule, and a solver experiments."""

    def __init__(self, model: Model) -> None:
        self._model = model
        random = stream(model.config.seed, "interview")
        self._pool = some_elements(model.problem.universe, CANDIDATES, random)
        self.rows: list[BoardRow] = []
        """All that the player has said. Remove the last to take it back."""

    def tell(self, element: Element, tag: bool) -> None:
        """Records an answer, unless the element already has one."""
        if not all(self._untold([element])):
            text = self._model.problem.universe.format(element)
            raise ElframeError(f"{text} already has its tag. Give another element.")
        self.rows.append(BoardRow(len(self.rows) + 1, element, tag))

    def question(self) -> Element | None:
        """What the solver wants to know next, or None if it has one meaning left."""
        pool = self._candidates()
        candidates = pool[np.array(self._untold(pool))]
        choice = next_question(self._model.solver, observations(self.rows), candidates)
        return None if choice is None else next(iter(candidates[[choice]]))

    def predict(self, rule: str, element: Element) -> bool:
        """The tag that one of the solver's conclusions gives to an element."""
        return bool(self._model.judge.tag([rule], Elements.of([element]))[0, 0])

    def conclude(self) -> Explained:
        return self._model.explain_rows(self.rows)

    def _candidates(self) -> Elements:
        """Where rules have their own examples, they are those of the solver's best guesses."""
        environment = self._model.problem.environment
        if environment is None or environment.examples is None:
            return self._pool
        found = self.conclude()
        if (best := found.explanation or found.nearest) is None:
            return self._pool
        guesses, random = [best, *found.alternatives][:_LEADING], stream("guesses", len(self.rows))
        return some_examples(environment.examples, guesses, EXAMPLES, random)

    def _untold(self, elements: Iterable[Element]) -> list[bool]:
        ordered = self._model.problem.universe.ordered
        told = {identity(row.element, ordered) for row in self.rows}
        return [identity(element, ordered) not in told for element in elements]

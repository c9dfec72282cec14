"""The checks of an environment. Each returns what it found, or raises what to change."""

from collections.abc import Callable
from functools import cached_property
from time import perf_counter

import numpy as np

from elframe import bits
from elframe.arrays import Bools
from elframe.benchmark.builder import BenchmarkSettings, Builder
from elframe.benchmark.pools import some_elements, some_examples, some_rules
from elframe.benchmark.sources import ExampleSource
from elframe.benchmark.splits import RULES, TEST_GAMES, VALIDATION_GAMES
from elframe.elements import Elements
from elframe.environment import Environment, Examples
from elframe.errors import ElframeError, located
from elframe.hashing import digest, stream
from elframe.semantics import MAX_ELEMENTS, MAX_RULES, Semantics
from elframe.sparse import SparseSemantics, semantics_of

_SAMPLE, _ALONE, _GAMES = 256, 16, 5
SLOW_SECONDS = 600
"""The longest that all tags of all rules may take."""
_QUICK_SECONDS, _TIMED_SECONDS = 0.5, 2


class EnvironmentChecks:
    """Each check relies on those before it."""

    def __init__(
        self, environment: Environment, most_rules: int | None = None, size: int | None = None
    ) -> None:
        """`size` is that of other checks, whose `fingerprint` these are to repeat."""
        self._environment, self._most_rules, self._size = environment, most_rules, size
        self._universe, self._language = environment.universe, environment.language
        self._tag = environment.interpreter.tag

    @property
    def all(self) -> dict[str, Callable[[], str]]:
        names = "elements", "rules", "meaning", "batching", "order", "speed", "classes", "boards"
        return {name: getattr(self, name) for name in names}

    def elements(self) -> str:
        universe, listed = self._universe, self._universe.enumerate(MAX_ELEMENTS)
        sampled = universe.sample(_SAMPLE, stream("check"))
        for element in (*self._drawn_elements, *sampled):
            text = universe.format(element)
            with located(f"Make `parse` accept {text!r}, which `format` wrote"):
                if (read := universe.parse(text)) != element:
                    raise ElframeError(f"It must give back {element}, and gave {read}.")
            if not all(isinstance(glyph.text, str) for glyph in universe.draw(element)):
                raise ElframeError(f"Make `draw` return a list of `Glyph` for {text!r}.")
        if listed is None:
            return "They are read as they are printed. There are too many to list."
        if len(listed.unique()) < len(listed):
            raise ElframeError("Make `enumerate` list each element once.")
        if len(Elements.concatenate([listed, sampled]).unique()) > len(listed):
            raise ElframeError("Make `enumerate` list every element that `sample` can draw.")
        return f"They are read as they are printed. There are {len(listed):,}."

    def rules(self) -> str:
        vocabulary = set(self._language.vocabulary)
        for rule in self._drawn_rules:
            if rule != " ".join(rule.split()):
                raise ElframeError(f"Put single spaces between the words of {rule!r}.")
            if missing := sorted(set(rule.split()) - vocabulary):
                raise ElframeError(f"Add {missing[0]!r}, a word of {rule!r}, to the vocabulary.")
            with located(f"Make the language parse {rule!r}, which is one of its own rules"):
                self._language.parse(rule)
        return f"They parse, and use a vocabulary of {len(vocabulary):,} words."

    def meaning(self) -> str:
        tags, shape = self._tags, (len(self._rules), len(self._elements))
        if tags.shape != shape or tags.dtype != bool:
            raise ElframeError(
                f"Make `tag` return booleans of shape {shape}, which is [rules, elements], "
                f"and not {tags.dtype} of shape {tags.shape}."
            )
        self._agree(self._tag(self._rules, self._elements), "a second time", "Use no chance in it.")
        nonsense = f"{self._rules[0]} no_such_word"
        chances = self._environment.interpreter.probabilities([nonsense], self._elements)
        if not np.isnan(chances).all():
            raise ElframeError(
                f"The interpreter judged the ill-formed {nonsense!r}. Parse each rule with the "
                "language first, whose error makes an exact interpreter abstain."
            )
        return "Tags are repeatable, and an ill-formed rule gets none."

    def batching(self) -> str:
        rules, elements = self._rules, self._elements
        alone = [self._tag([rule], elements) for rule in rules[:_ALONE]]
        self._agree(np.concatenate(alone), "by itself", "Let no rule change another's arrays.")
        single = [self._tag(rules, Elements.of([element])) for element in elements[:_ALONE]]
        self._agree(
            np.concatenate(single, axis=1),
            "when the element is alone",
            "A batch has its own alphabet and width: read it with `has`, `lookup` and `lengths`, "
            "and reduce along axis 1 only.",
        )
        packed = self._environment.interpreter.bits(rules, elements)
        self._agree(bits.unpack(packed, len(elements)), "from `bits`", "Make it pack `tag`.")
        return "Batched and single tags agree."

    def order(self) -> str:
        if self._universe.ordered:
            return "The order of places may matter."
        random = stream("check", "order")
        shuffled = (tuple(e[place] for place in random.permutation(len(e))) for e in self._elements)
        tags = self._tag(self._rules, Elements.of(shuffled))
        self._agree(tags, "with its places shuffled", "Set the universe's `ordered` to True.")
        return "The order of places never matters."

    def speed(self) -> str:
        if self._environment.examples:
            return self._speed_of_examples(self._environment.examples)
        pool = self._universe.enumerate(MAX_ELEMENTS)
        if pool is None:
            size = self._environment.element_sample or MAX_ELEMENTS
            pool = some_elements(self._universe, size, stream("check"))
        listed = self._language.enumerate(MAX_RULES)
        count = MAX_RULES if listed is None else len(listed)
        seconds = self._seconds_a_rule(pool)
        if (whole := seconds * count) > SLOW_SECONDS:
            raise ElframeError(
                f"All tags would take about {whole / 60:,.0f} minutes. Work on whole arrays, with "
                "no Python loop over elements, or make the universe or the language smaller."
            )
        return f"Tagging {len(pool):,} elements takes {seconds * 1000:,.1f} ms a rule."

    def classes(self) -> str:
        semantics = self._semantics
        Builder(semantics, BenchmarkSettings())  # It refuses an environment that is too small.
        found = f"{len(semantics.rules):,} rules have {len(semantics.members):,} meanings."
        if len(semantics.members) < (wanted := RULES + VALIDATION_GAMES + TEST_GAMES):
            found += f" The benchmark is scaled down; about {wanted:,} give its full size."
        return " ".join([found, *semantics.notes])

    def boards(self) -> str:
        if self._environment.examples:
            return self._check_examples(self._environment.examples)
        benchmark = Builder(self._semantics, BenchmarkSettings(rules=1, games=_GAMES)).benchmark
        rivals = [members[0] for members in self._semantics.members]
        # From the interpreter afresh, and not from the table that chose the boards.
        tags = self._tag(rivals, Elements.concatenate([g.board.elements for g in benchmark.games]))
        for game in benchmark.games:
            on_board, tags = np.split(tags, [len(game.board)], axis=1)
            if (fitting := (on_board == game.board.tags).all(axis=1).sum()) != 1:
                raise ElframeError(
                    f"{fitting} meanings fit the board of {benchmark.key[game.id].explanation!r}. "
                    "Make each tag depend on its rule and its element alone."
                )
        return f"Each of {_GAMES} boards leaves exactly one meaning."

    def fingerprint(self) -> str:
        """A hash of all that the environment lists, draws and tags here."""
        drawn, sampled = self._drawn_elements, self._universe.sample(_SAMPLE, stream("check"))
        return digest(self._drawn_rules, drawn.fingerprint, sampled.fingerprint, self._tags)

    @cached_property
    def size(self) -> int:
        """How many rules, and elements, are tagged. A slow interpreter gets fewer."""
        if self._size:
            return self._size
        for size in (4, 8, 16, 32, 64, 128):
            started = perf_counter()
            self._tag(self._drawn_rules[:size], self._drawn_elements[:size])
            # The first call may have had to load or compile something.
            if size > 4 and perf_counter() - started > _QUICK_SECONDS:
                return size
        return _SAMPLE

    @cached_property
    def _drawn_elements(self) -> Elements:
        if examples := self._environment.examples:  # Or nearly every tag would be false.
            return some_examples(examples, self._drawn_rules[:_ALONE], _SAMPLE, stream("check"))
        return some_elements(self._universe, _SAMPLE, stream("check"))

    @cached_property
    def _drawn_rules(self) -> list[str]:
        return some_rules(self._language, _SAMPLE, stream("check"))

    @cached_property
    def _elements(self) -> Elements:
        return self._drawn_elements[: self.size]

    @cached_property
    def _rules(self) -> list[str]:
        return self._drawn_rules[: self.size]

    def _speed_of_examples(self, examples: Examples) -> str:
        count, random, started = ExampleSource.observations, stream("check"), perf_counter()
        for done, rule in enumerate(self._drawn_rules, start=1):
            examples.draw(rule, count, random)
            seconds = (perf_counter() - started) / done
            if seconds * done > _TIMED_SECONDS:
                break
        if (whole := seconds * (RULES + TEST_GAMES)) > SLOW_SECONDS:
            raise ElframeError(
                f"A benchmark's examples would take about {whole / 60:,.0f} minutes. Make `draw` "
                "build its matches from the rule, and not search for them."
            )
        return f"Drawing {count} examples takes {seconds * 1000:,.1f} ms a rule."

    def _check_examples(self, examples: Examples) -> str:
        """No board is built against rivals here, so it is the draws that must be sound."""
        random = stream("check")
        for rule in self._rules:
            drawn = examples.draw(rule, _SAMPLE, random)
            distinct = len(set(drawn.elements.keys(self._universe.ordered).tolist()))
            if not distinct == len(drawn) <= _SAMPLE:
                raise ElframeError(
                    f"Make `draw` give at most `count` elements for {rule!r}, and each just once."
                )
            for element in drawn.elements[self._tag([rule], drawn.elements)[0] != drawn.tags]:
                raise ElframeError(
                    f"`draw` tags {self._universe.format(element)!r} otherwise than the "
                    f"interpreter does for {rule!r}."
                )
        return "A rule's examples are all different, and tagged as the interpreter tags them."

    def _seconds_a_rule(self, pool: Elements) -> float:
        """From growing batches, so that a slow interpreter is found out quickly."""

        def timed(rules: int, elements: int) -> float:
            started = perf_counter()
            self._environment.interpreter.bits(self._drawn_rules[:rules], pool[:elements])
            return perf_counter() - started

        rules = elements = 1
        seconds = fixed = timed(rules, elements)  # A quick one is not blamed for a call's own cost.
        while seconds - fixed < _TIMED_SECONDS:
            if elements < len(pool):
                elements = min(4 * elements, len(pool))
            elif rules < len(self._drawn_rules):
                rules = min(4 * rules, len(self._drawn_rules))
            else:
                break
            seconds = timed(rules, elements)
        return seconds / rules * len(pool) / elements

    @cached_property
    def _tags(self) -> Bools:
        return self._tag(self._rules, self._elements)

    @cached_property
    def _semantics(self) -> Semantics | SparseSemantics:
        most = self._most_rules
        rules = None if most is None else some_rules(self._language, most, stream("check"))
        return semantics_of(self._environment, rules=rules)

    def _agree(self, tags: Bools, when: str, advice: str) -> None:
        """Compares tags that were got another way, for the first rules and elements."""
        for rule, row in np.argwhere(tags != self._tags[: len(tags), : tags.shape[1]]):
            [element] = self._elements[[row]]
            raise ElframeError(
                f"{self._rules[rule]!r} tags {self._universe.format(element)!r} otherwise {when}. "
                f"{advice}"
            )

"""Prompts: templates, filled in from the training set and a game, within a budget of tokens."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from functools import partial
from math import ceil
from typing import Any, NamedTuple

from jinja2 import (
    BaseLoader,
    ChoiceLoader,
    FileSystemLoader,
    PackageLoader,
    StrictUndefined,
    TemplateSyntaxError,
)
from jinja2.sandbox import SandboxedEnvironment

from elframe import Element, Elements, ElframeError, FatalError, Observations, TrainingSet
from elframe.errors import suggest
from elframe.files import user_path

from .examples import choose_examples
from .options import PromptOptions
from .spelling import Speller

_TOKEN = re.compile(rb"[A-Za-z]{1,3}|[^ ]")
_MARGIN = 1.25  # For made-up words, which tokenizers cut finer than English.
_MOST_WORDS = 300

Rows = list[tuple[Element, bool]]


class Refutation(NamedTuple):
    """A conjecture, with observations that it gets wrong. With none, it could not be read."""

    explanation: str
    counterexamples: Observations


def count_tokens(text: str) -> int:
    """An estimate that errs high, since each model has a tokenizer of its own."""
    return ceil(_MARGIN * len(_TOKEN.findall(text.encode(errors="replace"))))


def load_templates(folder: str | None) -> SandboxedEnvironment:
    """The built-in templates, under any of the same names in the user's folder."""
    built_in = PackageLoader(__package__)
    loaders: list[BaseLoader] = [built_in]
    names = built_in.list_templates()
    if folder is not None:
        own = [file.name for file in user_path(folder).glob("*.txt")]
        if not own:
            raise ElframeError(f"{folder} is not a folder with any of {', '.join(names)}.")
        for name in set(own) - set(names):
            raise ElframeError(f"There is no template {name!r} to replace. {suggest(name, names)}")
        loaders.insert(0, FileSystemLoader(user_path(folder), encoding="utf-8-sig"))
    templates = SandboxedEnvironment(
        loader=ChoiceLoader(loaders), undefined=StrictUndefined, trim_blocks=True, auto_reload=False
    )
    for name in names:
        try:
            templates.get_template(name)
        except TemplateSyntaxError as error:
            raise ElframeError(f"{error.filename}, line {error.lineno}: {error.message}") from None
        except UnicodeDecodeError:
            raise ElframeError(f"The template {name} in {folder} is not UTF-8 text.") from None
    return templates


class Prompts:
    """There is a method for each template. All open with the same examples, which servers cache."""

    def __init__(self, training: TrainingSet, options: PromptOptions, seed: int) -> None:
        self._templates, self._budget = load_templates(options.templates), options.prompt_tokens
        chosen = choose_examples(training, options.examples, options.example_size, seed)
        self._examples = [(one.explanation, _rows(one.observations)) for one in chosen]
        uses = Counter(word for text in training.explanations for word in text.split())
        words = sorted(word for word, _ in uses.most_common(_MOST_WORDS))
        self._shared = {"words": words, "ordered": training.ordered}

    def explain(self, board: Observations) -> str:
        return self._fit("explain.txt", board=_rows(board))

    def ask(self, board: Observations, candidates: Elements) -> str:
        return self._fit("ask.txt", board=_rows(board), elements=list(candidates))

    def propose(self, board: Observations, count: int, refuted: Sequence[Refutation] = ()) -> str:
        shown = [(explanation, _rows(wrong)) for explanation, wrong in refuted]
        return self._fit("propose.txt", board=_rows(board), count=count, refuted=shown)

    def tag(self, explanation: str, elements: Elements) -> str:
        return self._fit("tag.txt", explanation=explanation, elements=list(elements))

    def _fit(self, name: str, **values: Any) -> str:
        """The prompt with as many examples as the budget allows. The game is never cut short."""
        render, most = partial(self._render, name, values), len(self._examples)
        if count_tokens(prompt := render(most)) <= self._budget:
            return prompt
        fewest = min(1, most)
        counts = range(fewest, most)
        fitting = bisect_right(counts, self._budget, key=lambda n: count_tokens(render(n)))
        if not fitting:
            raise FatalError(
                f"The shortest prompt for a game has about {count_tokens(render(fewest)):,} "
                f"tokens, and llm.prompt_tokens allows {self._budget:,}. Raise it."
            )
        return render(counts[fitting - 1])

    def _render(self, name: str, values: dict[str, Any], count: int) -> str:
        examples = self._examples[:count]
        observed = [*values.get("board", ()), *(row for _, rows in examples for row in rows)]
        elements = [*values.get("elements", ()), *(element for element, _ in observed)]
        speller = Speller({symbol for element in elements for symbol in element})
        shared = self._shared | {"legend": speller.legend, "spell": speller.spell}
        try:
            return self._templates.get_template(name).render(shared | values, examples=examples)
        except Exception as error:  # A user's template can raise anything.
            raise FatalError(f"The template {name} cannot be filled in: {error}") from None


def _rows(observations: Observations) -> Rows:
    return list(zip(observations.elements, observations.tags.tolist(), strict=True))

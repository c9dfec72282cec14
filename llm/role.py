"""What a language model does alike as a solver, a generator and an interpreter."""

from abc import ABC, abstractmethod

import numpy as np

from elframe import Call, ElframeError, Interpreter, Observations, Setup, TrainingSet, Workload
from elframe.interfaces import Learner
from elframe.metering import log_call

from .client import Client, Quota
from .options import Options
from .prompts import Prompts, count_tokens, load_templates
from .reading import Reader
from .replies import UNREADABLE, Reply


class ChatRole(Learner, ABC):
    """It learns in context: fitting only chooses the examples, and sends nothing."""

    metered = True
    role: str

    def __init__(self, setup: Setup) -> None:
        options: Options = setup.options
        self._setup, self.concurrency = setup, options.concurrency
        quota, other = Quota(options), setup.interpreter
        # The limits are the run's, so two roles that were given the same ones share them.
        if isinstance(other, ChatRole) and other._client.quota.limits == quota.limits:
            quota = other._client.quota
        self._client: Client = Client(options, setup.seed, quota)
        load_templates(options.templates)  # Refused now, and not after other parts have trained.

    def fit(self, training: TrainingSet) -> None:
        self._prompts = Prompts(training, self._setup.options, self._setup.seed)
        self._reader, self._observations = Reader(training.words), training.observations

    def prepare(self, workload: Workload) -> None:
        options, client = self._setup.options, self._client
        client.store.not_before = workload.not_before
        # No game is seen before it is played, so training's elements stand in for a board.
        each, prompt = self._forecast(workload, self._observations[: workload.board])
        calls = workload.games * each
        tokens = calls * count_tokens(prompt), calls * options.max_tokens
        price = self._price(*tokens)
        bill = f", for at most ${max(price, 0.01):,.2f}" if price else ""
        self._setup.progress.note(
            f"The {self.role} expects {calls:,} calls to {options.model} at "
            f"{client.endpoint.url}, with about {tokens[0]:,} prompt tokens and at most "
            f"{tokens[1]:,} completion tokens{bill}. "
            f"Stored replies are free. The run stops at llm.max_calls={options.max_calls}."
        )

    @abstractmethod
    def _forecast(self, workload: Workload, board: Observations) -> tuple[int, str]:
        """The calls that a game takes, and a typical prompt."""

    def _complete(self, prompt: str) -> Reply:
        return self._client.complete([prompt])[0]

    def _log(self, prompt: str, reply: Reply, understood: bool) -> None:
        """A stored reply counts too, so that a game costs the same whenever it is played."""
        cost: dict[str, float] = {
            "calls": 1,
            "prompt_tokens": reply.prompt_tokens,
            "completion_tokens": reply.completion_tokens,
        }
        if (price := self._price(reply.prompt_tokens, reply.completion_tokens)) is not None:
            cost["usd"] = price
        fault = reply.fault or (None if understood else UNREADABLE)
        log_call(Call(self.role, prompt, reply.text, fault), cost)

    def _price(self, prompt_tokens: int, completion_tokens: int) -> float | None:
        options: Options = self._setup.options
        if options.price_in is None and options.price_out is None:
            return None
        prices = options.price_in or 0.0, options.price_out or 0.0
        return (prompt_tokens * prices[0] + completion_tokens * prices[1]) / 1e6

    @property
    def _interpreter(self) -> Interpreter:
        if self._setup.interpreter is None:
            raise ElframeError(f"This {self.role} needs a Setup with an interpreter.")
        return self._setup.interpreter

    def _is_readable(self, explanation: str) -> bool:
        """Whether the run's interpreter makes sense of it, as far as can be told for free."""
        if self._interpreter.metered:
            return self._reader.is_plausible(explanation)
        element = self._observations.elements[:1]
        return not np.isnan(self._interpreter.probabilities([explanation], element)).any()

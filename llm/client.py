"""Chat completions: concurrent, never paid for twice, and never more than the user allows."""

from collections.abc import Sequence
from functools import cached_property, partial
from multiprocessing.pool import ThreadPool
from threading import Event, Lock
from typing import Any
from weakref import finalize

from elframe import ElframeError, FatalError
from elframe.metering import waiting

from .endpoint import KEY_VARIABLE, Endpoint
from .options import Options
from .prompts import count_tokens
from .replies import REFUSED, Reply, fault_of
from .store import ReplyStore

try:
    import openai
except ImportError:
    raise ElframeError("Language models need elframe's extra `llm`: pip install openai.") from None

_OUTAGE = 5  # So many calls in a row that fail even after their retries.
_PASSING = (408, 409, 429)
_FILTERED = ("content_filter", "content_policy_violation", "invalid_prompt")
_ADVICE = {
    401: f"Check {KEY_VARIABLE}.",
    403: f"Check {KEY_VARIABLE}, and that it may use this model.",
    404: "Check llm.model, and llm.base_url, which mostly ends in /v1.",
}
_LONGEST_COMPLAINT = 400


class Quota:
    """The calls that a run may make: in all, and at a time."""

    def __init__(self, options: Options) -> None:
        self.limits = self._most, self._concurrency = options.max_calls, options.concurrency
        self._made, self._lock = 0, Lock()

    @cached_property
    def pool(self) -> ThreadPool:
        """Unlike an executor's, its threads let the process end while a server hangs."""
        pool = ThreadPool(self._concurrency)
        finalize(self, pool.close)
        return pool

    def spend(self) -> None:
        with self._lock:
            if self._made >= self._most:
                raise FatalError(
                    f"Stopped at llm.max_calls, which is {self._most:,}. The replies so far are "
                    "kept, so raise it and the same command pays only for the rest."
                )
            self._made += 1


class Client:
    def __init__(self, options: Options, seed: int, quota: Quota) -> None:
        if not options.model:
            raise ElframeError("Nothing is sent until you name a model: -o llm.model=NAME.")
        self.endpoint, self.store, self.quota = Endpoint(options.base_url), ReplyStore(), quota
        self._options, self._seed = options, seed
        self._failures = 0
        self._fatal: FatalError | None = None
        self._api = openai.OpenAI(
            base_url=self.endpoint.url,
            api_key=self.endpoint.key or "none",
            default_headers=self.endpoint.headers,
            timeout=options.timeout,
            max_retries=options.retries,
        )
        finalize(self, self._api.close)

    def complete(self, prompts: Sequence[str]) -> list[Reply]:
        """A reply to each prompt. Other games go on meanwhile."""
        pool, self._fatal = self.quota.pool, None
        with waiting() as stopping:
            return pool.map(partial(self._reply, stopping), prompts, chunksize=1)

    def _reply(self, stopping: Event, prompt: str) -> Reply:
        options = self._options
        # OpenAI's reasoning models refuse the older name, and other servers ignore the newer.
        limit = "max_completion_tokens" if self.endpoint.is_openai else "max_tokens"
        request: dict[str, Any] = {
            "model": options.model,
            "messages": [{"role": "user", "content": prompt}],
            limit: options.max_tokens,
        }
        if options.temperature is not None:
            request["temperature"] = options.temperature

        def send() -> Reply:
            if self._fatal or stopping.is_set():
                raise self._fatal or FatalError("The run was stopped.")
            self.quota.spend()
            return self._send(request, prompt)

        try:
            return self.store.get([self.endpoint.url, request, self._seed], send)
        except FatalError as error:
            self._fatal = error
            raise

    def _send(self, request: dict[str, Any], prompt: str) -> Reply:
        try:
            reply = self._read(self._api.chat.completions.create(**request), prompt)
        except openai.APIStatusError as error:
            if error.code in _FILTERED:
                return Reply(self._complaint(error), REFUSED)
            status = error.status_code
            cause = f"answered {status}: {self._complaint(error)} {_ADVICE.get(status, '')}"
            raise self._failure(cause, passing=status in _PASSING or status >= 500) from None
        except openai.APITimeoutError:
            cause = f"gave no reply within llm.timeout, {self._options.timeout:g} s."
            raise self._failure(cause, passing=True) from None
        except openai.APIConnectionError as error:
            cause = f"cannot be reached: {error.__cause__ or error}"
            raise self._failure(cause, passing=False) from None
        except (AttributeError, LookupError, TypeError, ValueError):
            cause = "answered with something other than a chat completion."
            raise self._failure(cause, passing=True) from None
        self._failures = 0
        return reply

    def _read(self, completion: Any, prompt: str) -> Reply:
        """The library checks nothing of a response, and servers leave much of it out."""
        choice, usage = completion.choices[0], completion.usage
        refusal = choice.message.refusal
        text = self.endpoint.scrub(refusal or choice.message.content or "")
        refused = bool(refusal) or choice.finish_reason == "content_filter"
        return Reply(
            text,
            fault_of(text, refused=refused, cut_off=choice.finish_reason == "length"),
            _tokens(usage, "prompt_tokens", prompt),
            _tokens(usage, "completion_tokens", text),
        )

    def _complaint(self, error: openai.APIStatusError) -> str:
        body = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
        words = " ".join(self.endpoint.scrub(str(body or "no reason given")).split())
        return words[:_LONGEST_COMPLAINT].rstrip(".") + "."

    def _failure(self, cause: str, passing: bool) -> ElframeError:
        """One failure that may pass costs its game. An outage must not be taken for a score."""
        self._failures += 1
        server = f"The server {self.endpoint.url}, asked for {self._options.model!r},"
        kind = ElframeError if passing and self._failures < _OUTAGE else FatalError
        return kind(self.endpoint.scrub(f"{server} {cause}".strip()))


def _tokens(usage: object, name: str, text: str) -> int:
    count = getattr(usage, name, None)
    return count if isinstance(count, int) and count >= 0 else count_tokens(text)

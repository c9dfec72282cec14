"""The options of the three roles."""

from attrs import frozen
from attrs.validators import ge, gt, le, optional

from elframe import option


@frozen
class PromptOptions:
    examples: int = option(24, "The most explained phenomena in a prompt", validator=ge(0))
    example_size: int = option(8, "Observations shown of each", validator=ge(0))
    prompt_tokens: int = option(
        16_000, "The most tokens in a prompt. Examples are left out until it fits", validator=ge(1)
    )
    templates: str | None = option(None, "A folder of templates that replace the built-in ones")


@frozen
class Options(PromptOptions):
    model: str | None = option(None, "The model's name. Nothing is sent without one")
    base_url: str | None = option(
        None, "The server: by default OPENAI_BASE_URL, or else OpenAI", labelled=False, repr=False
    )
    temperature: float | None = option(
        None, "By default the server's own", validator=optional(ge(0))
    )
    max_tokens: int = option(4096, "The most tokens in a reply", validator=ge(1))
    price_in: float | None = option(
        None, "Dollars for a million prompt tokens", labelled=False, validator=optional(ge(0))
    )
    price_out: float | None = option(
        None, "Dollars for a million completion tokens", labelled=False, validator=optional(ge(0))
    )
    max_calls: int = option(
        2000, "The run stops rather than pay for more calls", recorded=False, validator=ge(0)
    )
    concurrency: int = option(8, "Requests at a time", recorded=False, validator=[ge(1), le(1000)])
    timeout: float = option(300.0, "Seconds to wait for a reply", recorded=False, validator=gt(0))
    retries: int = option(5, "After a 429, a 5xx or a time-out", recorded=False, validator=ge(0))


@frozen
class SolverOptions(Options):
    candidates: int = option(
        32, "With --active, the elements among which it picks a question", validator=ge(1)
    )


@frozen
class GeneratorOptions(Options):
    proposals: int = option(10, "Explanations asked for in one call", validator=ge(1))
    revisions: int = option(2, "Further calls for a board, until one fits", validator=ge(0))


@frozen
class InterpreterOptions(Options):
    batch: int = option(32, "Elements tagged in one call", validator=ge(1))

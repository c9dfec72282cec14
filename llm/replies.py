"""What a model answers, and the ways in which that can be no answer."""

from attrs import frozen

EMPTY, CUT_OFF, REFUSED, UNREADABLE = "empty", "cut off", "refused", "unreadable"


@frozen
class Reply:
    text: str
    fault: str | None = None
    """What is wrong with it, as far as can be told without reading it."""
    prompt_tokens: int = 0
    completion_tokens: int = 0


def fault_of(text: str, *, refused: bool, cut_off: bool) -> str | None:
    """A model that spent all its tokens on reasoning was cut off, though it said nothing."""
    if refused:
        return REFUSED
    if cut_off:
        return CUT_OFF
    return None if text.strip() else EMPTY

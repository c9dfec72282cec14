"""What a reply is taken to mean. There is no grammar to go by, only the words of training."""

import re
from collections.abc import Set

import numpy as np

from elframe.arrays import Floats
from elframe.data.replies import explanation_in

_BLOCK = re.compile(r"```+[\w+-]*[ \t\r]*\n(.*?)(?:```|\Z)", re.S)
_NUMBER = re.compile(r"(?:(?:ask|test|element|number|no)\W+)*#?(\d{1,9})(?:[.):].*)?", re.I)
_TAG = re.compile(r"\b(true|false|yes|no)\b", re.I)
_NUMBERED_TAG = re.compile(r"^\W*(\d{1,9})\b.*\b(true|false|yes|no)\W*?$", re.I | re.M)


class Reader:
    def __init__(self, words: Set[str]) -> None:
        self._words = words

    def explanation(self, text: str) -> str | None:
        """That of the last line or code block. It may have words that training lacks."""
        text = _conclusion(text)
        return explanation_in(text, self.is_familiar) or explanation_in(text)

    def explanations(self, text: str) -> list[str]:
        """One from each line that is not prose: of the last code block, if that has any."""
        text = _conclusion(text)
        for place in (*_BLOCK.findall(text)[-1:], text):
            readings = filter(None, map(self.explanation, place.splitlines()))
            if found := list(dict.fromkeys(filter(self.is_plausible, readings))):
                return found
        return []

    def is_familiar(self, explanation: str) -> bool:
        return self._words >= set(explanation.split())

    def is_plausible(self, explanation: str) -> bool:
        """A new number or name may well be meant, but mostly new words are prose."""
        known = [word in self._words for word in explanation.split()]
        return 2 * sum(known) >= len(known) > 0


def read_choice(text: str, count: int) -> int | None:
    """The position, from 0, of the one of `count` numbered elements that the reply ends with."""
    last = explanation_in(_conclusion(text), lambda reading: bool(_NUMBER.fullmatch(reading)))
    match = _NUMBER.fullmatch(last or "")
    return int(match[1]) - 1 if match and 1 <= int(match[1]) <= count else None


def read_tags(text: str, count: int) -> Floats:
    """For each of `count` numbered elements, 1 for true, 0 for false, and NaN if it is left out."""
    text = _conclusion(text)
    said = {int(number): word for number, word in _NUMBERED_TAG.findall(text)}
    if len(words := _TAG.findall(text)) == count and len(said) < count:
        said = dict(enumerate(words, start=1))
    tags = {number: word.lower() in ("true", "yes") for number, word in said.items()}
    return np.array([tags.get(number + 1, np.nan) for number in range(count)], dtype=np.float32)


def _conclusion(text: str) -> str:
    """Some servers leave a model's reasoning in the reply."""
    return text.rpartition("</think>")[2]

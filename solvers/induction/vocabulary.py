"""Words as numbers."""

from collections.abc import Iterable

END, UNSEEN = 0, 1
"""Word ids. `END` also starts and pads a sentence."""


class Vocabulary:
    """The words of the training explanations, numbered by first use so that names mean nothing."""

    def __init__(self, words: Iterable[str]) -> None:
        self.words = list(dict.fromkeys(words))
        self._words = ["", "", *self.words]
        self._ids = {word: index for index, word in enumerate(self._words) if word}

    def __len__(self) -> int:
        return len(self._words)

    def __contains__(self, word: str) -> bool:
        return word in self._ids

    def encode(self, text: str) -> tuple[int, ...]:
        return tuple([self._ids.get(word, UNSEEN) for word in text.split()])

    def decode(self, ids: Iterable[int]) -> str:
        return " ".join([self._words[index] for index in ids if index != END])

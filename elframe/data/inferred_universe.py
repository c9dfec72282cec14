"""The universe of a data folder, as far as its training data shows it."""

import json
from unicodedata import normalize

from elframe.elements import Element, Elements, attributes_of
from elframe.errors import ElframeError
from elframe.hashing import Random
from elframe.interfaces import Universe
from elframe.jsonl import quote
from elframe.toolkit.sequences import Sequences

from .parsing import Parser

_MAX_PLACES = 10_000


class InferredUniverse(Universe):
    """Rows of the symbols that were seen. It draws only elements that were seen whole."""

    def __init__(self, seen: Elements, ordered: bool) -> None:
        self._seen, self.ordered = seen, ordered
        known = attributes_of(seen.alphabet)
        self._by_token, attributes = known is not None, known or {}
        self._json = Parser(None, attributes)
        # Where every element had one length, another length is most likely a slip.
        lengths = seen.places if seen.lengths.min() == seen.places else range(_MAX_PLACES)
        self._rows = Sequences(attributes, lengths, attributes=attributes)
        self._plain = self._by_token and not any(
            character.isspace() or character in ',["' for character in "".join(attributes)
        )

    def parse(self, text: str) -> Element:
        if self._plain:
            return self._rows.parse(normalize("NFC", text))
        element = self._json.typed(text)
        for symbol in element:
            if symbol not in self._seen.alphabet:
                raise ElframeError(
                    f"Training never shows {quote(symbol if symbol[1:] else symbol[0])}. Write an "
                    f"element as JSON, as in {self.format(next(iter(self._seen[:1])))}"
                )
        return element

    def format(self, element: Element) -> str:
        if self._plain:
            return self._rows.format(element)
        places = [symbol[0] for symbol in element] if self._by_token else element
        return json.dumps(places, ensure_ascii=False)

    def sample(self, count: int, random: Random) -> Elements:
        return self._seen[random.randint(len(self._seen), size=count)]

"""Elements as a model reads them, made from their symbols alone."""

import json
import re
from collections.abc import Collection

from elframe import Element, Symbol
from elframe.elements import attributes_of

_PLAIN = re.compile(r'[^\s,"\[\]]+')


class Speller:
    """Writes a symbol as its first token, with a legend, unless that would lose something."""

    def __init__(self, symbols: Collection[Symbol]) -> None:
        attributes = attributes_of(sorted(symbols))
        self._by_token = attributes is not None
        self._as_string = attributes is not None and all(len(token) == 1 for token in attributes)
        self.legend = {
            _quoted(token) if self._as_string else _word(token): _words(rest)
            for token, rest in (attributes or {}).items()
            if rest
        }

    def spell(self, element: Element) -> str:
        if self._as_string:
            return _quoted("".join(symbol[0] for symbol in element))
        places = (_words(symbol[:1] if self._by_token else symbol) for symbol in element)
        return f"[{', '.join(places)}]"


def _words(tokens: Symbol) -> str:
    return " ".join(map(_word, tokens))


def _word(token: str) -> str:
    return token if _PLAIN.fullmatch(token) and token.isprintable() else _quoted(token)


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=not text.isprintable())

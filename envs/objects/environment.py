"""The objects environment, and the kinds of rule that its benchmark mixes."""

from elframe import Environment

from .interpreter import ObjectInterpreter
from .language import EXTREMES, ObjectLanguage
from .universe import Scenes

# Most classes are compound, and would crowd out the short rules if games were drawn uniformly.
KIND_SHARES = {"boolean": 0.25, "quantified": 0.3, "superlative": 0.1}


def build(options: None = None) -> Environment:
    language = ObjectLanguage()
    interpreter = ObjectInterpreter(language)
    return Environment(Scenes(), language, interpreter, kind=kind, kind_shares=KIND_SHARES)


def kind(rule: str) -> str:
    words = rule.split()
    if "object" not in words:
        return "boolean"
    if any(word in EXTREMES for word in words):
        return "superlative"
    return "compound" if _joins_claims(words) else "quantified"


def _joins_claims(words: list[str]) -> bool:
    """Whether a connective stands outside all brackets."""
    depth = 0
    for word in words:
        depth += (word == "(") - (word == ")")
        if depth == 0 and word in ("and", "or", "iff"):
            return True
    return False

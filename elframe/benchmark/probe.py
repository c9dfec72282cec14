"""A quick sample of what an environment does."""

from elframe.environment import Environment
from elframe.hashing import digest, stream

from .pools import some_examples, some_rules

_RULES, _ELEMENTS, _SHOWN = 200, 200, 25


def probe(environment: Environment) -> str:
    """A hash of some rules, some elements, and the tags that the ones give the others."""
    random = stream("probe")
    rules = some_rules(environment.language, _RULES, random)
    if environment.examples:
        elements = some_examples(environment.examples, rules[:_SHOWN], _ELEMENTS, random)
    else:
        elements = environment.universe.sample(_ELEMENTS, random)
    kinds = [(environment.kind(rule), bool(environment.is_held_out(rule))) for rule in rules]
    return digest(rules, kinds, elements.fingerprint, environment.interpreter.tag(rules, elements))

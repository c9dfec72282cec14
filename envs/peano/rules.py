"""The environment's language: a finite list of formulas about x, y, z and w."""

from functools import cached_property
from itertools import combinations, permutations, product

from lark import Token, Tree

from elframe import Language

from .parser import parse, parse_tree

VARIABLES = ("x", "y", "z", "w")
LARGEST = 15
CONNECTIVES = ("and", "or")
HELD_OUT = "= S ( y )"

_NUMERALS = ("0", "3", "7", "10", "12")
_SHORT_NUMERALS = ("3", "7", "12")
_PAIRS = tuple(permutations(VARIABLES, 2))
_OPEN_TERMS = (
    *VARIABLES,
    *(f"S ( {v} )" for v in VARIABLES),
    *(f"{a} + {b}" for a, b in product(VARIABLES, repeat=2)),
)

ATOMS = (
    *(
        f"{left} {sign} {right}"
        for left, right in permutations((*_OPEN_TERMS, *_NUMERALS), 2)
        if left in _OPEN_TERMS or right in _OPEN_TERMS
        for sign in ">="
    ),
    *(f"( exists u . {term} = u + u )" for term in _OPEN_TERMS),
    *(f"( exists u . {term} = u + u + u )" for term in _OPEN_TERMS),
    *(f"( exists u . {a} = {b} + u + u )" for a, b in _PAIRS),
    *(f"( exists u . {a} = {b} + u )" for a, b in _PAIRS),
    *(f"( forall u . {a} + u > {b} )" for a, b in _PAIRS),
)
SINGLE_RULES = frozenset((*ATOMS, *(f"not {atom}" for atom in ATOMS)))

# The atoms that a connective may join.
SHORT_ATOMS = (
    *(f"{a} > {b}" for a, b in _PAIRS),
    *(f"{a} = {b}" for a, b in combinations(VARIABLES, 2)),
    *(f"{v} > {n}" for v, n in product(VARIABLES, _SHORT_NUMERALS)),
    *(f"{n} > {v}" for v, n in product(VARIABLES, _SHORT_NUMERALS)),
    *(f"{a} {sign} S ( {b} )" for a, b in _PAIRS for sign in ">="),
    *(
        f"{a} + {b} {sign} {c}"
        for a, b in combinations(VARIABLES, 2)
        for c in VARIABLES
        if c not in (a, b)
        for sign in ">="
    ),
    *(f"( exists u . {v} = u + u )" for v in VARIABLES),
    *(f"( exists u . {a} + {b} = u + u )" for a, b in combinations(VARIABLES, 2)),
)


class Rules(Language):
    """It lists the rules that games are about, and parses any formula in their variables."""

    @property
    def vocabulary(self) -> tuple[str, ...]:
        words = {word for rule in SINGLE_RULES for word in rule.split()}
        return tuple(sorted(words.union(CONNECTIVES)))

    def parse(self, explanation: str) -> Tree[Token]:
        parse(explanation, VARIABLES)
        return parse_tree(explanation)

    def enumerate(self, limit: int) -> list[str] | None:
        return list(self._rules) if len(self._rules) <= limit else None

    @cached_property
    def _rules(self) -> list[str]:
        compounds = (
            f"{left} {connective} {right}"
            for left, right in permutations(SHORT_ATOMS, 2)
            for connective in CONNECTIVES
        )
        return sorted([*SINGLE_RULES, *compounds])

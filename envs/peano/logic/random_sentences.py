"""Random sentences, on which possible worlds are optimised and the judges are measured."""

from elframe.hashing import Random

_NAMES = ("x", "y", "z", "w")
_SIGNS = (">", ">", ">=", "<", "=", "=", "!=")


def universal_sentence(random: Random) -> str:
    """One to four variables, and up to four comparisons."""
    names = _NAMES[: random.randint(1, 5)]
    return f"forall {' '.join(names)} . {_formula(random, names, random.randint(1, 5))}"


def forall_exists_sentence(random: Random) -> str:
    """One to three universal variables, perhaps a premise, then one or two existential ones."""
    outer, inner = _NAMES[: random.randint(1, 4)], ("u", "v")[: random.choice((1, 1, 2))]
    premise = f"{_comparison(random, outer)} -> " if random.rand() < 0.5 else ""
    body = _formula(random, (*outer, *inner, *inner), random.randint(1, 4))
    return f"forall {' '.join(outer)} . {premise}exists {' '.join(inner)} . {body}"


def _formula(random: Random, names: tuple[str, ...], size: int) -> str:
    if size == 1:
        return _comparison(random, names)
    cut = random.randint(1, size)
    connective = random.choice(("and", "or", "or", "->", "->", "<->"))
    left, right = _formula(random, names, cut), _formula(random, names, size - cut)
    return f"{'not ' * (random.rand() < 0.15)}({left} {connective} {right})"


def _comparison(random: Random, names: tuple[str, ...]) -> str:
    left, right = (_term(random, names, random.randint(1, 4)) for _ in range(2))
    return f"{left} {random.choice(_SIGNS)} {right}"


def _term(random: Random, names: tuple[str, ...], size: int) -> str:
    roll = random.rand()
    if roll < 0.12:
        return f"S({_term(random, names, size)})"
    if size > 1:
        return f"{_term(random, names, size - 1)} + {_term(random, names, 1)}"
    if roll < 0.18:
        return str(int(10 ** random.uniform(2, 12)))
    return str(random.randint(20)) if roll < 0.33 else str(random.choice(names))

"""The sentences on which Peano's judges are measured. z3 labels them all."""

from itertools import pairwise

from elframe.hashing import Random


def times(count: int, name: str) -> str:
    return " + ".join([name] * count)


def needle(random: Random) -> str:
    """A universal sentence with at most a few counterexamples, which are usually large."""
    a, b, c, d = random.randint(1, 6, size=4)
    large, small = int(10 ** random.uniform(3, 12)), int(10 ** random.uniform(0, 6))
    match random.randint(4):
        case 0:
            return f"forall x . not {times(a, 'x')} + {small} = {large}"
        case 1:
            total = f"{times(a, 'x')} + {times(b, 'y')} = {large}"
            return f"forall x y . {total} -> {times(c, 'x')} != {times(d, 'y')} + {small}"
        case 2:
            low, high = f"{times(a, 'x')} > {large}", f"{times(a, 'x')} > {large + b}"
            return f"forall x y . {low} and x = {times(c, 'y')} -> {high}"
    # Small numerals, and a counterexample that repeated doubling makes huge.
    names = [f"x{i}" for i in range(random.randint(5, 36))]
    chain = " and ".join(f"{new} = {old} + {old}" for old, new in pairwise(names))
    claim = f"{names[-1]} != {times(b, 'y')} + {c}"
    return f"forall y {' '.join(names)} . x0 = {a} and {chain} -> {claim}"


def near_miss(random: Random) -> str:
    """Two comparisons added up, with the conclusion's constant right or off by a little."""

    def side() -> str:
        return " + ".join(random.choice(list("xyzw"), random.randint(1, 4)))

    (a, b, c, d), (m, n) = (side() for _ in range(4)), 10 ** random.uniform(0, 9, size=2)
    total = int(m) + int(n) + random.randint(4)
    premises = f"{a} > {b} + {int(m)} and {c} > {d} + {int(n)}"
    return f"forall x y z w . {premises} -> {a} + {c} > {b} + {d} + {total}"


def coins(least: int, *values: int) -> str:
    """Every amount from `least` up can be paid in coins of these values."""
    names = "abc"[: len(values)]
    paid = " + ".join(times(value, name) for value, name in zip(values, names, strict=True))
    return f"forall n . n >= {least} -> exists {' '.join(names)} . n = {paid}"


# Each fact, then a false variant of it.
TEXTBOOK = [
    ("forall x y . x + y = y + x", "forall x y . x + y = S(y + x)"),
    ("forall x y z . (x + y) + z = x + (y + z)", "forall x y z . (x + y) + z = x + (y + y)"),
    ("forall x . x + 0 = x", "forall x . x + 0 = 0"),
    ("forall x y . x + S(y) = S(x + y)", "forall x y . S(x) + S(y) = S(x + y)"),
    ("forall x y z . x + z = y + z -> x = y", "forall x y z w . x + z = y + w -> x = y"),
    ("forall x y . S(x) = S(y) -> x = y", "forall x y . S(x) = y -> x = y"),
    ("forall x . S(x) != 0", "forall x . S(x) != 1"),
    ("forall x y . x + y = 0 -> x = 0 and y = 0", "forall x y . x + y = 1 -> x = 1"),
    ("forall x y . x + x = y + y -> x = y", "forall x y . x + x = y + y + y -> x = y"),
    ("forall x y z . x > y and y > z -> x > z", "forall x y z . x > y and x > z -> y > z"),
    ("forall x y . x > y or x = y or y > x", "forall x y . x > y or y > x"),
    ("forall x y . x > y -> not y > x", "forall x y . x >= y -> not y >= x"),
    ("forall x y . x <= y and y <= x -> x = y", "forall x y . x <= S(y) and y <= x -> x = y"),
    ("forall x y z . x > y <-> x + z > y + z", "forall x y z . x > y <-> x + z > y"),
    (
        "forall x y z w . x > y and z > w -> x + z > S(y + w)",
        "forall x y z w . x > y -> x + z > y + w",
    ),
    ("forall x y . x + y >= x", "forall x y . x + y > x"),
    ("forall x y . x > y -> x >= S(y)", "forall x y . x > y -> x > S(y)"),
    (
        "forall x . not exists y . x < y and y < S(x)",
        "forall x y . x < y -> exists z . x < z and z < y",
    ),
    ("forall x . x = 0 or exists y . x = S(y)", "forall x . exists y . x = S(y)"),
    ("forall x . exists y . y > x", "exists y . forall x . y > x"),
    ("exists x . forall y . x <= y", "exists x . forall y . x < y"),
    ("forall x y . x >= y <-> exists z . x = y + z", "forall x y . exists z . x = y + z"),
    ("forall x . exists y . x = y + y or x = S(y + y)", "forall x . exists y . x = y + y"),
    ("forall x y . x + x != S(y + y)", "forall x y . x + x != S(y + y + y)"),
    (
        "forall x y . (exists a b . x = S(a + a) and y = S(b + b)) -> exists c . x + y = c + c",
        "forall x y . (exists a b . x = a + a and y = S(b + b)) -> exists c . x + y = c + c",
    ),
    (
        "forall x . (exists y . x = y + y) <-> not (exists y . S(x) = y + y)",
        "forall x . (exists y . x = y + y + y) <-> not (exists y . S(x) = y + y + y)",
    ),
    (
        "forall x . exists q r . x = q + q + q + r and r < 3",
        "forall x . exists q r . x = q + q + q + r and r < 2",
    ),
    (
        f"forall x . (exists a b . x = a + a and x = b + b + b) -> exists c . x = {times(6, 'c')}",
        f"forall x . (exists a b . x = a + a and x = {times(4, 'b')})"
        f" -> exists c . x = {times(8, 'c')}",
    ),
    (
        "forall x y . exists m . m >= x and m >= y and (m = x or m = y)",
        "forall x y . exists m . m + m = x + y",
    ),
    (coins(2, 2, 3), coins(1, 2, 3)),
    (coins(8, 3, 5), coins(7, 3, 5)),
    (coins(12, 4, 5), coins(11, 4, 5)),
    (coins(24, 5, 7), coins(23, 5, 7)),
    (coins(60, 7, 11), coins(59, 7, 11)),
    (coins(44, 6, 9, 20), coins(43, 6, 9, 20)),
]

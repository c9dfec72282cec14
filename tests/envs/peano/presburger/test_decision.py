"""Sentences with many cases or large coefficients, on learned coefficients and on true ones."""

from functools import reduce
from itertools import pairwise, product

import numpy as np
import pytest

from elframe.hashing import stream
from elframe_peano.parser import parse
from elframe_peano.presburger.evaluation import holds_exactly


def verdict(model, text):
    return model.judge(parse(text)).verdict


def digits(names, bases):
    """The ranges of digits in mixed bases, and the number that they spell."""
    pairs = list(zip(names, bases, strict=False))
    number = reduce(lambda high, low: f"{low[1]}({high}) + {low[0]}", pairs[1:], names[0])
    return ", ".join(f"{name} < {base}" for name, base in pairs), number


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ((9, 5, 8), (8, 9, 5), "true"),
        ((9, 5, 8), (7, 9, 5), "false"),
        ((7, 24, 60, 60), (60, 7, 60, 24), "true"),
        ((2, 3, 5, 7, 11), (7, 11, 2, 5, 3), "true"),
        ((256, 256, 256, 256), (65536, 65536), "true"),
        ((10, 10, 10), (9, 10, 11), "false"),
    ],
)
def test_changing_mixed_bases(model, old, new, expected):
    (given, left), (sought, right) = digits("abcde", old), digits("pqrst", new)
    assert verdict(model, f"forall {given} . exists {sought} . {left} = {right}") == expected


@pytest.mark.parametrize("bits", [16, 24, 32, 40])
@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("∀u y r. y = Wu + r and y < W -> r = y", "∀u y r. y = Wu + r and y <= W -> r = y"),
        ("∀x. ∃q r. x = Wq + r and r < W", "∀x. ∃q r. x = Wq + r and r + 1 < W"),
        ("∀x. (∃q. x = Wq) -> ∃h. x = 256h", "∀x. (∃q. x = 256q) -> ∃h. x = Wh"),
        ("∀a < W, b < W. ∃c < 2, s < W. a + b = Wc + s", "∀a < W, b < W. ∃s < W. a + b = s"),
    ],
)
def test_machine_words(model, bits, true, false):
    texts = (text.replace("W", f"2^{bits}") for text in (true, false))
    assert [verdict(model, text) for text in texts] == ["true", "false"]


@pytest.mark.parametrize("links", [6, 8, 10])
def test_a_word_size_that_is_built_from_sums(model, links):
    names = [f"n{i}" for i in range(links + 1)]
    chain = " and ".join(f"{new} = {'+'.join(16 * [old])}" for old, new in pairwise(names))
    claim = f"total = {names[-1]} + low and total < {16**links} -> low = total"
    assert verdict(model, f"forall total low {' '.join(names)} . {chain} and {claim}") == "true"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("∀a < 7, b < 9, c < 5. ∃x u v w. x < 315 and x = 7u + a = 9v + b = 5w + c", "true"),
        ("∀a < 7, b < 9, c < 6. ∃x u v w. x = 7u + a = 9v + b = 6w + c", "false"),
        ("∀n > 400. ∃a b c. n = 23a + 29b + 31c", "true"),
        ("∀n >= 9900. ∃a b. n = 100a + 101b", "true"),
        ("∀n >= 9899. ∃a b. n = 100a + 101b", "false"),
        ("∃x y. 1000003x = 999983y + 1", "true"),
    ],
)
def test_remainders_and_coins(model, text, expected):
    assert verdict(model, text) == expected


def test_residues_decide_what_quotients_cannot(model):
    first, second = "2b + 14 = a + 22 or 12b != 3d", "7a + 23 = 2d + b or 2b != 40c + 37a + 5"
    assert verdict(model, f"∃a ∀b ∃c ∀d. ({first}) and ({second})") == "false"


def test_cases_decide_what_elimination_cannot(model):
    bits, total = (
        ", ".join(f"b{i} < 2" for i in range(7)),
        "+".join(f"{2**i}b{i}" for i in range(7)),
    )
    assert verdict(model, f"forall n < 128 . exists {bits} . n = {total}") == "true"
    beyond = model.judge(parse(f"forall n < 130 . exists {bits} . n = {total}"))
    assert beyond.counterexample["n"] in (128, 129)


def test_bounded_sentences_agree_with_counting(model):
    random, seen = stream("bounded sentences"), set()
    for _ in range(60):
        a, b, c, d, e, f = random.choice([1, 2, 3, 5, 12, 40], 6)
        shift, width = random.randint(40, size=2)
        holds = [
            any(
                0 <= a * y + b * z + shift - c * x <= width and d * y + e * x != f * z
                for y, z in product(range(7), repeat=2)
            )
            for x in range(9)
        ]
        slab = f"{c}x <= {a}y + {b}z + {shift} <= {c}x + {width}"
        body = f"exists y < 7, z < 7 . {slab} and {d}y + {e}x != {f}z"
        assert (holds_exactly(parse(body, "x"), {"x": np.arange(9)}) == holds).all(), body
        assert verdict(model, f"forall x < 9 . {body}") == str(all(holds)).lower(), body
        seen.add(all(holds))
    assert seen == {True, False}


def test_a_multiple_past_all_precision_is_unknown(model):
    assert verdict(model, f"forall x . {'10^29(' * 30}x{')' * 30} >= x") == "unknown"

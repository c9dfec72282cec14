"""The grammar, its errors and its limits."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from elframe import ElframeError
from elframe_peano.logic.syntax import Equal, Forall, Not, Numeral, Or, Plus, Successor, Variable
from elframe_peano.parser import parse, read_sentences


def test_builds_the_tree():
    x = Variable("x")
    expected = Or(Not(Equal(x, x)), Equal(Plus(Plus(x, Successor(x)), Numeral(10)), x))
    assert parse("forall x . x = x -> x + S(x) + 10 = x") == Forall(("x",), expected)


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("not A and B", "(not A) and B"),
        ("A or B and C", "A or (B and C)"),
        ("A or B -> C", "(A or B) -> C"),
        ("A -> B -> C", "A -> (B -> C)"),
        ("A -> B <-> C", "(A -> B) <-> C"),
        ("A and forall y . B or C <-> A", "A and (forall y . ((B or C) <-> A))"),
        ("not exists y . A and B", "not (exists y . (A and B))"),
        ("x<1 and x<=2 and x>=3 and x!=4", "1>x and not x>2 and not 3>x and not x=4"),
        (
            "∀y,z ∃u. ¬y≤z ∧ y≠u ∨ A → B ↔ y≥0",
            "forall y z . exists u . y>z and y!=u or A -> B <-> y>=0",
        ),
        ("x ⩽ 1 ⟹ x ⩾ 2 ⟺ A", "x <= 1 -> x >= 2 <-> A"),
        ("(x + (1 + x)) = S ( x )", "x+(1+x)=S(x)"),
    ],
)
def test_precedence_and_spellings(text, meaning):
    atoms = str.maketrans({"A": "x > 1", "B": "x > 2", "C": "x > 3"})
    assert parse(text.translate(atoms), "x") == parse(meaning.translate(atoms), "x")


SPELLINGS = {
    "3x = 6": [
        "3 * x = 6",
        "x*3 = 6",
        "3 x = 6",
        "3·x == 6",
        "3×x = 6.",
        r"3 \cdot x = 6",
        "3(x) = 6",
    ],
    "6x > 2(x + 1)": ["2 * 3 * x > (x + 1) * 2", "(2 + S(3)) * x > 2*(x+1)"],
    "1 + (2x) + (3S(x)) = x": ["1 + 2 * x + 3 * s(x) = x", "1+x*2+3succ(x)=x"],
    "1024x < 1000000": ["2^10 x < 10**6", "2^10 * x < 1,000,000", "1_024x < 1_000_000"],
    "0 < x and x <= 5": ["0 < x <= 5", "0<x && x=<5", r"0 < x /\ x \leq 5", "0<x AND x≤5"],
    "not x = 1 or x != 2": ["!(x=1) || x<>2", "~x=1 | x/=2", r"\neg x = 1 \lor x \ne 2"],
    "x > 1 -> x > 0": ["x>1 => x>0", "x>1 ==> x>0", "x>1 implies x>0", "If x>1, then x>0."],
    "x > 1 <-> x > 0": ["x>1 <=> x>0", "x>1 iff x>0", "x > 1 if and only if x > 0"],
    "forall y z . exists u . y < u + z": [
        "forall y, z: exists u: y < u + z",
        "∀ y z : ℕ, ∃ u, y < u + z",
        "∀y,z∈ℕ ∃u (y < u + z)",
        "(∀y z)(∃u)(y < u + z)",
        "For all y, z in N, there exists u such that y < u + z.",
        r"\forall y, z \exists u . y < u + z",
    ],
    "forall y . y < 3": ["forall y, y < 3", "FORALL y(y < 3)"],
    "(forall y . y > x) or x = 0": ["forall y (y > x) or x = 0"],
    "forall y . y < 9 -> exists z . z > y and z = x": [
        "forall y < 9 . exists z > y . z = x",
        "∀ y < 9, ∃ z > y, z = x",
    ],
    "exists y z . y < 2 and (1 < z and z < 4) and y = z": ["exists y < 2, 1 < z < 4 . y = z"],
}


@pytest.mark.parametrize(
    ("text", "meaning"), [(text, plain) for plain, texts in SPELLINGS.items() for text in texts]
)
def test_sentences_as_people_type_them(text, meaning):
    assert parse(text, "x") == parse(meaning, "x")


@pytest.mark.parametrize("name", ["s", "N", "order", "note", "iffy", "android", "Sx", "S'", "or2"])
def test_a_name_may_start_like_a_keyword(name):
    assert parse(f"forall {name}: {name} = 0") == Forall((name,), Equal(Variable(name), Numeral(0)))


@pytest.mark.parametrize(
    ("text", "complaint", "culprit"),
    [
        ("forall x . x + yy > 0", "'yy' is a free variable", "yy"),
        ("(forall x . x = x) and x > 0", "'x' is a free variable", "x"),
        ("forall x y . x * y > 0", "one side must be a number", "*"),
        ("forall x . x - 1 < x", "no subtraction", "-"),
        ("forall x . x / 2 < x", "no division", "/"),
        ("forall x . x % 2 < 2", "no remainder", "%"),
        ("forall x . x mod 2 < 2", "no remainder", "mod"),
        ("forall x . 3 | x", "3 divides x", "|"),
        ("forall x . x^2 >= x", "Only a numeral has powers", "^"),
        ("forall x; x = x", "Unknown sign ';'. Expected a quantifier .* '.'", ";"),
        ("1 = 1 ? 2 = 2", r"Unknown sign '\?'. Expected .* a connective \(and, or,", "?"),
        ("exists! x . x = 1", "Expected a variable", "!"),
        ("forall 9 > x . x = x", "bound as x < 9", ">"),
        ("forall x (x > 0) or x = 0", "'x' is a free variable", "x"),
        ("1 = 2^999999999999", "30 digits", "999999999999"),
        ("forall x . x + > 0", "Expected a term", ">"),
        ("forall and . 1 = 1", "Expected a variable", "and"),
        ("forall x . x + 1", "a comparison .*, but the text ends", ""),
        ("1 = " + "9" * 31, "30 digits", "9" * 31),
    ],
)
def test_errors_point_at_their_cause(text, complaint, culprit):
    with pytest.raises(ElframeError, match=complaint) as caught:
        parse(text)
    _, shown, carets = str(caught.value).split("\n")
    assert carets.index("^") == shown.rindex(culprit)
    assert carets.count("^") == max(1, len(culprit))


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("1 = 1" + " " * 4000, "Too long"),
        ("not " * 900 + "1 = 1", "Too deep"),
        ("1" + "+1" * 1500 + " = 1", "Too deep"),
        ("1" + "=1" * 1500, "Too deep"),
        (f"forall {' '.join(f'x{i}' for i in range(65))} . 1 = 1", "Too many variables"),
    ],
    ids=["length", "nesting", "chain", "comparisons", "variables"],
)
def test_limits(text, complaint):
    with pytest.raises(ElframeError, match=complaint):
        parse(text)


@given(st.lists(st.sampled_from([*"x1S()+*^=>.,:¬∀∃∧\x1b\n", "->", " "]), max_size=10))
def test_any_text_parses_or_is_refused_in_printable_words(pieces):
    try:
        formula = parse(text := "".join(pieces), "x")
    except ElframeError as error:
        assert str(error).replace("\n", "").isprintable()
    else:
        assert formula == parse(f"({text.strip().removesuffix('.')})", "x")


def test_files_as_people_save_them(tmp_path):
    path = tmp_path / "facts.txt"
    path.write_bytes("\ufeff# Facts\r\n\r\n  ∀x. x ≥ 0  # of naturals\r\n1 > 0".encode())
    assert [(s.text, s.place[-6:]) for s in read_sentences(path)] == [
        ("∀x. x ≥ 0", "line 3"),
        ("1 > 0", "line 4"),
    ]


@pytest.mark.parametrize(
    ("content", "complaint"),
    [(b"1 > 0\n\n1 >\n", "facts.txt, line 3"), (b"# no\n", "no sentences"), (b"\xff\xfe", "UTF-8")],
)
def test_bad_files(tmp_path, content, complaint):
    (path := tmp_path / "facts.txt").write_bytes(content)
    with pytest.raises(ElframeError, match=complaint):
        read_sentences(path)

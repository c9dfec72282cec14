"""Drawing quantifiers to the front, and putting numerals in place of variables."""

import pytest

from elframe_peano.logic.syntax import instantiate, universal_form
from elframe_peano.parser import parse


def test_only_universal_quantifiers_are_drawn_out():
    text = "forall x . (exists y . y > x) -> (forall x . x > 0) or exists z . z > x"
    assert universal_form(parse(text)).names == ("x", "y", "x'")


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("(∀x. x > 1) and ∀x. x > 2", "∀x. x > 1 and x > 2"),
        ("(∀x. x > 1) or ∀x. x > 2", "∀x x'. x > 1 or x' > 2"),
        ("not ((∃x. x > 1) and ∃x. x > 2)", "∀x x'. not (x > 1 and x' > 2)"),
        ("∀x. x > 1 and ∀x. ∃x'. x' > x", "∀x x''. x > 1 and ∃x'. x' > x''"),
    ],
)
def test_a_reused_name_is_shared_or_primed(text, meaning):
    assert universal_form(parse(text)) == parse(meaning)


def test_instantiating_spares_bound_variables():
    formula = parse("x > 0 and forall x . x > y", "xy")
    assert instantiate(formula, {"x": 1, "y": 2}) == parse("1 > 0 and forall x . x > 2")

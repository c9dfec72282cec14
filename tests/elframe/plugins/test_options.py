"""Plugins' options, and the settings of a run."""

from typing import Literal

import pytest
from attrs import asdict, frozen, validators
from hypothesis import given
from hypothesis import strategies as st

import elframe
from elframe import Config, ElframeError, option
from elframe.experiment.plan import Plan
from elframe.plugins.options import build_options, convert, spell


@frozen
class Options:
    on: bool = option(True, "")
    count: int = option(1, "", validator=validators.ge(0))
    rate: float = option(0.5, "")
    name: str = option("a", "", validator=validators.in_(["a", "b"]))
    sizes: tuple[int, ...] = option((1,), "")
    pair: tuple[str, float] = option(("x", 1.0), "")
    limit: int | None = option(None, "")
    mode: Literal["fast", "slow"] = option("fast", "")


@given(
    st.builds(
        Options,
        on=st.booleans(),
        count=st.integers(0),
        rate=st.floats(allow_nan=False, allow_infinity=False),
        sizes=st.lists(st.integers()).map(tuple),
        limit=st.none() | st.integers(),
        mode=st.just("slow"),
    )
)
def test_options_read_back_from_text_and_from_values(options):
    values = {key: (key, value) for key, value in asdict(options).items()}
    texts = {key: (key, spell(value)) for key, value in asdict(options).items()}
    assert build_options(Options, texts) == build_options(Options, values) == options


@pytest.mark.parametrize(
    ("key", "text", "message"),
    [
        ("on", "maybe", "env.on: Expected true or false, not 'maybe'."),
        ("count", "1.5", "env.count: Expected a whole number, not '1.5'."),
        ("count", "-1", "'count' must be >= 0: -1"),
        ("rate", "nan", "env.rate: Expected a number, not 'nan'."),
        ("name", "c", "'name' must be in ['a', 'b'] (got 'c')"),
        ("sizes", "1,x", "env.sizes: Expected a whole number, not 'x'."),
        ("pair", "x", "Expected 2 values with commas between, not 'x'."),
        ("mode", "fats", "Did you mean 'fast'?"),
    ],
)
def test_a_bad_option_is_named(key, text, message):
    with pytest.raises(ElframeError) as caught:
        build_options(Options, {key: (f"env.{key}", text)})
    assert str(caught.value).endswith(message)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"env": None}, "`env`, or a data folder"),
        ({"options": {"env.lenght": 5}}, "Did you mean 'env.length'"),
        ({"gmaes": 1}, "Did you mean 'games'"),
        ({"games": 0}, "`games` must be at least 1"),
        ({"seed": 1.5}, "`seed`: Expected a whole number"),
        ({"split": "train"}, "no split 'train'"),
        ({"options": {"noise": 1}}, "env.noise or solver.noise"),
        ({"strict": True}, "`strict` does not apply to the solver 'guess'"),
        ({"interpreter": "exact"}, "`interpreter` does not apply"),
        ({"solver": "search", "conjectures": 5}, "`conjectures` does not apply"),
        ({"solver": "search", "env": None, "data": "."}, "needs a rule list"),
        ({"solver": "recall", "interpreter": "exact", "env": None, "data": "."}, "needs `env`"),
    ],
)
def test_bad_settings_are_refused_before_any_work(home, settings, message):
    with pytest.raises(ElframeError, match=message):
        elframe.run(**{"env": "toy", "solver": "guess"} | settings)
    assert not any(home.iterdir())


def test_a_label_shows_what_differs_from_the_defaults():
    config = Config(env="toy", solver="guess", scramble=True, options={"solver.noise": "0.50"})
    plan = Plan.of(config)
    assert (plan.problem_label, plan.label) == ("toy", "guess:scramble=true,noise=0.5")


def test_none_may_come_first_in_a_type():
    assert [convert(text, None | int) for text in ("3", "none")] == [3, None]

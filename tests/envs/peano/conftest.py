"""Trained models, and the oracle and sentences that the benchmark uses."""

from pathlib import Path
from runpy import run_path
from types import SimpleNamespace

import pytest

from elframe_peano.parametric.training import train
from elframe_peano.parser import parse_sentence

BENCHMARKS = Path(__file__).parents[3] / "benchmarks" / "peano"


@pytest.fixture(scope="session")
def is_true():
    """`is_true(formula)`: z3's verdict, or None."""
    return run_path(str(BENCHMARKS / "oracle.py"))["is_true"]


@pytest.fixture(scope="session")
def sentences():
    return SimpleNamespace(**run_path(str(BENCHMARKS / "sentences.py")))


@pytest.fixture(scope="session")
def model():
    return train(seed=20)


@pytest.fixture
def theory():
    """`theory(*texts)`: axioms, as if read from a file."""
    return lambda *texts: [parse_sentence(text, f"line {n}") for n, text in enumerate(texts, 1)]

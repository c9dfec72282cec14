"""Traces, formulas, and the long rules that the benchmark holds back."""

from elframe import Environment

from .formulas import TRAINED_WORDS, Formulas
from .interpreter import TemporalInterpreter
from .traces import Traces


def build(options: object = None) -> Environment:
    language = Formulas()
    return Environment(
        Traces(),
        language,
        TemporalInterpreter(language),
        kind=_kind,
        is_held_out=_is_longer,
        held_out_share=0.1,
        # Each class has a row of tags, and there are tens of thousands of classes.
        element_sample=2**15,
    )


def _is_longer(rule: str) -> bool:
    return len(rule.split()) > TRAINED_WORDS


def _kind(rule: str) -> str:
    if _is_longer(rule):
        return "longer"
    return "short" if len(rule.split()) <= 8 else "medium"

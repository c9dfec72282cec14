import re

import pytest
from elframe_regular.environment import build
from elframe_regular.plugin import Options

import elframe
from elframe.hashing import stream


def test_conformance():
    elframe.check(build(Options())).require()


@pytest.mark.parametrize("options", [Options(), Options(letters=3, length=5)])
def test_matching_agrees_with_the_standard_library(options):
    environment = build(options)
    strings = environment.universe.enumerate(1000)
    texts = [environment.universe.format(string) for string in strings]
    expressions = environment.language.sample(300, stream("expressions"))
    patterns = [re.compile(expression.replace(" ", "")) for expression in expressions]
    expected = [[bool(pattern.fullmatch(text)) for text in texts] for pattern in patterns]
    assert environment.interpreter.tag(expressions, strings).tolist() == expected

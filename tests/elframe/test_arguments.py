"""A wrong argument to a public function is an error that says what would do."""

import re

import pytest

import elframe
from elframe import ElframeError

NAMES = {name: getattr(elframe, name) for name in elframe.__all__}
CALLS = {
    "run('toy')": "Call it as run(*, predictions=None",
    "run(env='toy', progress=print)": "`progress` must be an elframe.Progress or None",
    "run(env='toy', gmes=3)": "Did you mean 'games'?",
    "run(env='toy', seed=1.5)": "a whole number",
    "run(env='toy', name=3)": "`name` must be text",
    "run(env='toy', options={3.5: 1})": "as env.3.5",
    "run(env=Environment)": "must take no arguments",
    "run(env='toy', solver=Solver)": "lacks solve",
    "run(env='toy', solver=max)": "must take a Setup, or nothing",
    "run(env='toy', solver=lambda: 3)": "must be an elframe.Solver, not int",
    "run(env='toy', solver=Interpreter)": "It would do as the interpreter",
    "run(env='toy', generator=3)": "an elframe.ConjectureGenerator",
    "run(env='toy', solver='exhaustive', generator='learned')": "the solver 'exhaustive'.",
    "run(data=[{}])": "Data is a folder, or",
    "Environment(1, 2, 3)": "`universe` must be an elframe.Universe",
    "Config(env='toy', games='many')": "a whole number",
    "Problem('toy')": "`config` must be an elframe.Config",
    "Model('toy')": "`config` must be an elframe.Config",
    "compare(env='toy', solver='guess', seeds=[0, 1])": "`seeds` must be a whole number",
    "compare(env='toy', solver={'a': {'options': 3}})": "Options are a dictionary",
    "compare(runs=3)": "A run's id is text",
    "Comparison(3)": "takes a list of runs",
    "Diagnosis.of('abc')": "`run` must be an elframe.Run",
    "Run('abc')": "use `find_run`",
    "tag('first is red', 3, env='toy')": "a list of them",
    "explain({'element': ['rrrr'], 'tag': [1, 0]}, env='toy')": "lists of one length",
    "load(None)": "the path of a file or a folder",
    "score('answers.jsonl', name=3, env='toy')": "`name` must be text",
    "export(env='toy')": "Call it as export(folder",
    "check(3)": "an elframe.Environment",
    "check('gues')": "Did you mean 'guess'?",
    "check()": "Name one thing to check",
    "check('toy', most_rules='few')": "a whole number",
    "new_plugin('x', 'solvers')": "Did you mean 'solver'?",
    "prune_cache('old')": "`days` must be a number",
}


@pytest.mark.parametrize("call", CALLS)
def test_a_wrong_argument_is_told_what_would_do(call):
    with pytest.raises(ElframeError, match=re.escape(CALLS[call])):
        eval(call, NAMES)

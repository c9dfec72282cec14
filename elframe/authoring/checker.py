"""Checking that a plugin keeps the promises on which runs rely."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Mapping
from concurrent.futures import Future, wait
from functools import partial
from itertools import chain
from threading import Thread
from typing import Any

from attrs import frozen

from elframe.arguments import checked
from elframe.errors import ElframeError, describe, suggest
from elframe.experiment.config import Config, Settings, check_options, stem
from elframe.experiment.plan import Plan
from elframe.experiment.problem import Problem
from elframe.plugins.components import kind_of
from elframe.plugins.options import spell
from elframe.plugins.registry import registry
from elframe.plugins.specs import EnvironmentSpec, GeneratorSpec, InterpreterSpec, SolverSpec, Spec
from elframe.progress import Progress

from .environment_checks import SLOW_SECONDS, EnvironmentChecks
from .solver_checks import SolverChecks

_ROLES: dict[type[Spec], str] = {
    EnvironmentSpec: "env",
    SolverSpec: "solver",
    GeneratorSpec: "generator",
    InterpreterSpec: "interpreter",
}
_LIMIT_SECONDS, _LONG_LIMIT_SECONDS, _SILENT_SECONDS = 60, 2 * SLOW_SECONDS, 10
_LONG = ("classes", "boards", "fitting", "answers", "determinism")
"""These tag with every rule, once `speed` has found that to be bearable, or else may train."""


@frozen
class Finding:
    """One check's result. `passed` is None if an earlier failure left it nothing to stand on."""

    check: str
    passed: bool | None
    detail: str


@frozen
class Checkup:
    findings: tuple[Finding, ...]

    @property
    def passed(self) -> bool:
        return all(finding.passed for finding in self.findings)

    def require(self) -> None:
        """For a plugin's tests: raises an `ElframeError` that says what to change, if anything."""
        for finding in self.findings:
            if not finding.passed:
                raise ElframeError(f"The check of {finding.check} failed. {finding.detail}")


@checked
def check(
    environment: object = None,
    *,
    solver: object = None,
    generator: object = None,
    interpreter: object = None,
    options: Mapping[str, Any] | None = None,
    most_rules: int | None = None,
    progress: Progress | None = None,
) -> Checkup:
    """Checks an environment, a solver, a generator or an interpreter: by name, or as an object.

    Any of them may come first, without its keyword. The last three are checked on `environment`
    if there is one too, and else on a tiny one of elframe's own.

    Only what is installed can be built again in another process, which is the stricter test of
    determinism. `most_rules` saves time, by looking for classes among a sample of that size.
    """
    given = {"solver": solver, "generator": generator, "interpreter": interpreter}
    settings: Settings = {role: value for role, value in given.items() if value is not None}
    if len(settings) > 1 or (not settings and environment is None):
        raise ElframeError("Name one thing to check: an environment, a solver or one of its parts.")
    role = next(iter(settings), None) or _role_of(environment)
    if environment is not None:
        settings["env" if settings else role] = environment
    named = all(isinstance(value, str) for value in settings.values())
    if options and not any(isinstance(value, str) for value in settings.values()):
        raise ElframeError("Options go with a plugin's name, not with an object that is built.")
    if most_rules is not None and (role != "env" or most_rules < 1):
        raise ElframeError("`most_rules` is for an environment, and must be at least 1.")
    settings["options"] = {n: spell(value) for n, value in check_options(options or {}).items()}
    checks = _checks(role, settings, most_rules)
    determinism = partial(_determinism, checks, role, settings, named)
    return _run(checks.all | {"determinism": determinism}, progress or Progress())


def _role_of(subject: object) -> str:
    """Where a name is taken more than once, an environment comes first."""
    kind = kind_of(subject)
    if isinstance(subject, str):
        names = {kind: [spec.name for spec in registry().specs(kind)] for kind in _ROLES}
        kind = next((kind for kind in names if stem(subject) in names[kind]), None)
        if kind is None:
            advice = suggest(stem(subject), set(chain(*names.values()))) + registry().broken()
            raise ElframeError(f"No plugin offers anything called {stem(subject)!r}. {advice}")
    return _ROLES[kind or EnvironmentSpec]


def _checks(
    role: str, settings: Settings, most_rules: int | None = None, size: int | None = None
) -> EnvironmentChecks | SolverChecks:
    if role != "env":
        return SolverChecks(role, settings)
    config = Config.of(**settings)
    Plan.of_problem(config).check()
    return EnvironmentChecks(Problem(config).require_environment(), most_rules, size)


def _run(checks: Mapping[str, Callable[[], str]], progress: Progress) -> Checkup:
    findings: list[Finding] = []
    with progress.task("Checking", len(checks)) as advance:
        for name, probe in checks.items():
            if findings and not findings[-1].passed:
                findings.append(Finding(name, None, "Not run."))
                continue
            try:
                findings.append(Finding(name, True, _in_time(name, probe, progress)))
            except Exception as error:
                findings.append(Finding(name, False, describe(error)))
            advance(1)
    return Checkup(tuple(findings))


def _in_time(name: str, probe: Callable[[], str], progress: Progress) -> str:
    """Runs a probe beside a clock, since a call into a plugin may take hours or never return."""
    outcome: Future[str] = Future()

    def work() -> None:
        try:
            outcome.set_result(probe())
        except BaseException as error:
            outcome.set_exception(error)

    Thread(target=work, daemon=True).start()  # An executor's thread would hold up the exit.
    limit, waited = _LONG_LIMIT_SECONDS if name in _LONG else _LIMIT_SECONDS, 0
    while not wait([outcome], _SILENT_SECONDS).done:
        if (waited := waited + _SILENT_SECONDS) >= limit:
            raise ElframeError(
                f"It was still at work after {limit:,} s. Look for an endless loop, and work on "
                "whole arrays, with no Python loop over elements."
            )
        progress.note(f"Checking {name}: {waited:,} s so far, of at most {limit:,}.")
    return outcome.result()


def _determinism(
    checks: EnvironmentChecks | SolverChecks, role: str, settings: Settings, named: bool
) -> str:
    size, results, made, source = None, "answers", "gave other answers", "the seed that it is given"
    if isinstance(checks, EnvironmentChecks):
        size, results, source = checks.size, "draws", "the `random` argument"
        made = "drew other rules, elements or tags"
    if _checks(role, settings, size=size).fingerprint() != checks.fingerprint():
        raise ElframeError(f"One seed gave two different {results}. Take all chance from {source}.")
    if not named:
        return f"A seed gives the same {results} twice."
    for hash_seed in ("1", "2"):
        other = subprocess.run(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
            input=json.dumps([role, settings, size]),
            env=os.environ | {"PYTHONHASHSEED": hash_seed},
            capture_output=True,
            text=True,
            timeout=_LIMIT_SECONDS if role == "env" else _LONG_LIMIT_SECONDS,
        )
        if other.returncode:
            raise ElframeError(f"Another process could not build it:\n{other.stderr.strip()}")
        if other.stdout.split()[-1] != checks.fingerprint():
            raise ElframeError(
                f"Another process {made} from the same seed. The usual cause is the order of a "
                "set, so sort every set before you list it."
            )
    return f"A seed gives the same {results} in other processes."


def serve() -> None:
    """The side of the process that the check of determinism starts."""
    role, settings, size = json.load(sys.stdin)
    print(_checks(role, settings, size=size).fingerprint())

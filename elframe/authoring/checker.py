"""Checking that an environment keeps the promises on which benchmarks and solvers rely."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Mapping
from concurrent.futures import Future, wait
from threading import Thread
from typing import Any

import attrs
from attrs import frozen

from elframe.environment import Environment
from elframe.errors import ElframeError, describe
from elframe.experiment.config import Config
from elframe.experiment.plan import Plan
from elframe.experiment.problem import Problem
from elframe.progress import Progress

from .environment_checks import SLOW_SECONDS, Probes

_LIMIT_SECONDS, _SILENT_SECONDS = 60, 10
_LONGER_LIMITS = dict.fromkeys(("classes", "boards"), 2 * SLOW_SECONDS)
"""These tag with every rule, once `speed` has found that to be bearable."""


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


def check(
    environment: str | Environment,
    *,
    options: Mapping[str, Any] | None = None,
    most_rules: int | None = None,
    progress: Progress | None = None,
) -> Checkup:
    """Checks an environment, or the installed one of that name with its `env.KEY` options.

    Only an installed one can be built again in another process, which is the stricter test of
    determinism. `most_rules` saves time, by looking for classes among a sample of that size.
    """
    settings: dict[str, Any] | None = None
    if isinstance(environment, str):
        plan = Plan.of_problem(Config.of(env=environment, options=options)).check()
        chosen = attrs.asdict(plan.components["env"].options)
        settings = {"env": environment, "options": {f"env.{k}": v for k, v in chosen.items()}}
        environment = _build(settings)
    elif options:
        raise ElframeError("Options go with an environment's name, not with one that is built.")

    probes = Probes(environment, most_rules)
    checks: dict[str, Callable[[], str]] = {name: getattr(probes, name) for name in Probes.NAMES}
    checks["determinism"] = lambda: _determinism(probes, environment, settings)
    findings: list[Finding] = []
    progress = progress or Progress()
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
    limit, waited = _LONGER_LIMITS.get(name, _LIMIT_SECONDS), 0
    while not wait([outcome], _SILENT_SECONDS).done:
        if (waited := waited + _SILENT_SECONDS) >= limit:
            raise ElframeError(
                f"It was still at work after {limit:,} s. Look for an endless loop, and work on "
                "whole arrays, with no Python loop over elements."
            )
        progress.note(f"Checking {name}: {waited:,} s so far, of at most {limit:,}.")
    return outcome.result()


def _determinism(probes: Probes, environment: Environment, settings: dict[str, Any] | None) -> str:
    if Probes(environment, size=probes.size).fingerprint() != probes.fingerprint():
        raise ElframeError(
            "One seed gave two different draws. Take all chance from the `random` argument."
        )
    if settings is None:
        return "A seed gives the same draws twice."
    code = f"from {__name__} import _print_fingerprint; _print_fingerprint({probes.size})"
    for hash_seed in ("1", "2"):
        other = subprocess.run(
            [sys.executable, "-P", "-c", code],
            input=json.dumps(settings),
            env=os.environ | {"PYTHONHASHSEED": hash_seed},
            capture_output=True,
            text=True,
            timeout=_LIMIT_SECONDS,
        )
        if other.returncode:
            raise ElframeError(f"Another process could not build it:\n{other.stderr.strip()}")
        if other.stdout.split()[-1] != probes.fingerprint():
            raise ElframeError(
                "Another process drew other rules, elements or tags from the same seed. The usual "
                "cause is the order of a set, so sort every set before you list it."
            )
    return "A seed gives the same draws in other processes."


def _print_fingerprint(size: int) -> None:
    print(Probes(_build(json.load(sys.stdin)), size=size).fingerprint())


def _build(settings: dict[str, Any]) -> Environment:
    return Problem(Config.of(**settings)).require_environment()

"""A run's solver and its parts: built, then fitted or loaded, and saved."""

from collections.abc import Iterator
from typing import Any

from attrs import evolve, frozen

from elframe.cache.entries import Cache
from elframe.cache.packages import package_of
from elframe.errors import ElframeError
from elframe.files import cache_folder
from elframe.hashing import derive_seed
from elframe.interfaces import Interpreter, Learner, overrides
from elframe.plugins.components import Component
from elframe.plugins.specs import LEARNED, NoOptions, Setup
from elframe.records import FitReport
from elframe.toolkit.exact import ExactInterpreter

from .isolation.scrambling import Naming
from .isolation.wrappers import IsolatedSolver, Translated, TranslatedGenerator, hide_training
from .plan import Plan
from .problem import Problem
from .provenance import code_of


@frozen
class Member:
    component: Component[Any]
    learner: Any
    sees_names: bool
    """Whether it speaks the problem's own names, even if the run is scrambled."""


class Assembly:
    """Builds each role when it is first needed, and trains only what it is told to."""

    def __init__(self, plan: Plan, problem: Problem) -> None:
        self._plan, self._problem = plan, problem
        self._members: dict[str, Member] = {}
        self._fitted: set[str] = set()

    def member(self, role: str) -> Member:
        if role not in self._members:
            self._members[role] = self._build(role)
        return self._members[role]

    @property
    def learners(self) -> dict[str, Learner]:
        """By role, those that need training data."""
        members = {role: self.member(role).learner for role in self._plan.parts}
        return {role: learner for role, learner in members.items() if learner.needs_training}

    def fit(self, role: str) -> None:
        """Fits or loads one role, unless that is done or it learns nothing."""
        member, problem = self.member(role), self._problem
        if role in self._fitted or not member.learner.needs_training:
            return
        if self._plan.saved:
            self._plan.saved.restore(role, member.component.name, member.learner)
        else:
            # Even with its real names it gets a copy, so that no part can change another's data.
            naming = Naming() if member.sees_names else problem.naming
            member.learner.fit(hide_training(problem.training, naming))
        self._fitted.add(role)

    def reports(self) -> dict[str, FitReport]:
        reports = {role: self.member(role).learner.report() for role in self._plan.parts}
        return {role: report for role, report in reports.items() if report != FitReport()}

    def solver(self) -> IsolatedSolver:
        """The solver, as callers address it: in the problem's own names."""
        return IsolatedSolver(self.member("solver").learner, self._problem.naming)

    def interpreter(self) -> Interpreter | None:
        """The run's interpreter or else the solver's own, fitted, in the problem's own names."""
        role = "interpreter" if self._plan.interpreter else "solver"
        self.fit(role)
        member, naming = self.member(role), self._problem.naming
        inner: Interpreter | None = (
            member.learner.interpreter if role == "solver" else member.learner
        )
        if inner is None or member.sees_names:
            return inner
        return Translated(inner, naming.hide, naming.hide_elements)

    def given(self) -> list[str]:
        """What the solver has beyond the training data."""
        parts, given = self._plan.parts, list[str]()
        if any(part.spec.needs_rules for part in parts.values()):
            given.append("rule list")
        for role, part in parts.items():
            member = self.member(role)
            ready_made = member.sees_names or not member.learner.needs_training
            if role != "solver" and ready_made and not part.spec.needs_rules:
                given.append(f"{part.name} {role}")
            given += part.spec.given
        earlier = self._plan.as_trained("interpreter")
        if earlier not in (LEARNED, self._plan.setting("interpreter")):
            given.append(f"{earlier} interpreter in training")
        return list(dict.fromkeys(given))

    def check_savable(self) -> None:
        if not self.learners:
            raise ElframeError(f"The solver {self._plan.label!r} learns nothing to save.")
        for role, learner in self.learners.items():
            if not (overrides(learner, "save") and overrides(learner, "load")):
                name = self._plan.parts[role].name
                raise ElframeError(f"The {role} {name!r} cannot be saved: it lacks save or load.")

    def _build(self, role: str) -> Member:
        plan, component = self._plan, self._plan.parts[role]
        if not getattr(component.spec, "environment", None):
            made = component.build(self._setup(role))
            return Member(component, made, isinstance(made, ExactInterpreter))
        options = [] if isinstance(component.options, NoOptions) else [component.options]
        seed = derive_seed(plan.config.seed, role)
        return Member(component, component.build(self._problem.environment, seed, *options), True)

    def _setup(self, role: str) -> Setup:
        config, problem, component = self._plan.config, self._problem, self._plan.parts[role]
        setup = Setup(
            options=component.options,
            seed=derive_seed(self._plan.as_trained("seed"), "solver"),
            conjectures=config.conjectures,
            strict=config.strict,
            preset=config.preset,
            device=config.device,
            loads=config.load is not None,
            workshop=self._cache(role),
            progress=problem.progress,
            **dict(self._earlier_parts(role)),
        )
        if component.spec.needs_rules and not getattr(component.spec, "generator", None):
            return evolve(setup, rules=sorted(map(problem.naming.hide, problem.semantics.rules)))
        return setup

    def _earlier_parts(self, role: str) -> Iterator[tuple[str, Any]]:
        """The parts that a role is handed, in the names that a solver sees."""
        roles, naming = list(self._plan.parts), self._problem.naming
        for earlier in roles[: roles.index(role)]:
            member = self.member(earlier)
            if not (member.sees_names and self._plan.config.scramble):
                yield earlier, member.learner
            elif earlier == "generator":
                yield earlier, TranslatedGenerator(member.learner, naming)
            else:
                yield earlier, Translated(member.learner, naming.reveal, naming.reveal_elements)

    def _cache(self, role: str) -> Cache:
        """Apart from that of benchmarks, where the answer key lies."""
        parts, component = self._plan.parts, self._plan.parts[role]
        # A solver may learn through its parts, and it could name no object in a key.
        if any(part.is_object for part in (parts.values() if role == "solver" else [component])):
            return Cache.scratch(self._problem.progress)
        root = cache_folder() / "parts" / package_of(component.spec.module)
        return Cache(root, code_of([component]), self._problem.progress, component.option_files())

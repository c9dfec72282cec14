"""A configuration with its names looked up, and checked before any long work."""

from collections.abc import Collection, Iterable, Mapping
from itertools import starmap
from pathlib import Path
from typing import Any

import attrs
from attrs import frozen

from elframe.data.paper_format import is_published
from elframe.data.sources import FolderSource, Source
from elframe.errors import ElframeError, flag, suggest
from elframe.plugins.components import Component
from elframe.plugins.options import spell
from elframe.plugins.specs import (
    LEARNED,
    EnvironmentSpec,
    GeneratorSpec,
    InterpreterSpec,
    SolverSpec,
)
from elframe.search.solver import Rationalist

from .config import PROBLEM_SETTINGS, SOLVER_SETTINGS, Config
from .saved import SavedModel


@frozen(eq=False)
class Plan:
    """Who plays which role in a run. Nothing is built yet, and no heavy code is imported."""

    config: Config
    env: Component[EnvironmentSpec] | None
    source: Source | None
    saved: SavedModel | None
    solver: Component[SolverSpec] | None = None
    generator: Component[GeneratorSpec] | None = None
    interpreter: Component[InterpreterSpec] | None = None
    """None if the solver takes none, or learns its own."""

    @classmethod
    def of_problem(cls, config: Config) -> "Plan":
        """For work in which no solver has a part."""
        options, data = config.options, config.data
        return cls(
            config,
            None if config.env is None else Component.of(EnvironmentSpec, config.env, options),
            FolderSource(Path(data)) if isinstance(data, str) else data,
            None if config.load is None else SavedModel(Path(config.load)),
        )

    @classmethod
    def of(cls, config: Config) -> "Plan":
        plan, env = cls.of_problem(config), config.env if isinstance(config.env, str) else None

        def choose(kind: Any, role: str, value: object) -> Component[Any]:
            trained = plan.saved.options_of(role, value) if plan.saved else {}
            return Component.of(kind, value, config.options, env, trained)

        solver = _with_parts(choose(SolverSpec, "solver", config.solver))
        generator = interpreter = None
        if usual := solver.spec.generator:
            # Trying the whole rule list is what such a solver is.
            fixed = config.generator is None or solver.spec.needs_rules
            generator = choose(GeneratorSpec, "generator", usual if fixed else config.generator)
        always = usual or solver.spec.needs_interpreter
        if always or (solver.spec.takes_interpreter and config.interpreter != LEARNED):
            interpreter = choose(InterpreterSpec, "interpreter", config.interpreter)
        return attrs.evolve(plan, solver=solver, generator=generator, interpreter=interpreter)

    @property
    def parts(self) -> dict[str, Component[Any]]:
        """By role, in the order in which they are built and fitted."""
        roles = {
            "interpreter": self.interpreter,
            "generator": self.generator,
            "solver": self.solver,
        }
        return {role: component for role, component in roles.items() if component}

    @property
    def components(self) -> dict[str, Component[Any]]:
        return ({"env": self.env} if self.env else {}) | self.parts

    @property
    def has_objects(self) -> bool:
        """Whether something exists only in this process, so that no stored run can stand for it."""
        in_memory = self.source is not None and not isinstance(self.source, FolderSource)
        return in_memory or any(one.is_object for one in self.components.values())

    @property
    def is_drawn(self) -> bool:
        """Whether the benchmark's seed decides anything. A plain data folder is as it is."""
        source, config = self.source, self.config
        published = isinstance(source, FolderSource) and is_published(source.path)
        return bool(source is None or published or config.noise or config.scramble)

    def as_trained(self, name: str) -> Any:
        """A setting as it was for training, which for a loaded model was in another run."""
        if self.saved:
            return self.saved.config[name]
        if name == "benchmark_seed":
            return self.config.benchmark_settings.seed
        return self.setting(name)

    def setting(self, name: str) -> Any:
        """A setting as a record keeps it: an object is known by its name."""
        if component := self.components.get(name):
            return component.name
        value = getattr(self.config, name)
        return self.source.label if self.source and value is self.source else value

    def is_idle(self, setting: str) -> bool:
        """Whether a setting means nothing to this solver."""
        if setting == "allow_seen":  # A generated benchmark keeps its classes apart.
            return self.source is None and self.saved is None
        if self.solver is None or setting not in SOLVER_SETTINGS:
            return False
        spec = self.solver.spec
        criticises = spec.takes_interpreter or spec.generator is not None
        match setting:
            case "interpreter" | "strict":
                return not criticises
            case "generator":
                fixed = spec.needs_rules and self.config.generator != spec.generator
                return spec.generator is None or fixed
            case "conjectures" if self.generator:
                return not self.generator.spec.takes_budget
            case "conjectures":
                return not (criticises and spec.takes_budget) or spec.needs_rules
            case "questions":
                return self.config.active is None
            case "preset" | "device":
                return not any(part.reads(setting) for part in self.parts.values())
        return False

    def check(self) -> "Plan":
        """Refuses what cannot be done, or would be ignored."""
        if self.saved and self.solver:
            self._check_loadable(self.saved)
        if self.config.allow_seen and self.is_idle("allow_seen"):
            raise ElframeError("--allow-seen only applies with --data or --load.")
        for name in self.config.changed(*SOLVER_SETTINGS):
            if self.is_idle(name):
                raise ElframeError(f"{flag(name)} does not apply to the solver {self._cast()!r}.")
        for role, part in reversed(self.parts.items()) if self.env is None else ():
            if part.spec.needs_rules:
                raise ElframeError(f"The {role} {part.name!r} needs a rule list, and so --env.")
            if getattr(part.spec, "environment", None):
                raise ElframeError(f"The {role} {part.name!r} needs --env.")
        self.check_options(self.config.options)
        return self

    def check_options(self, names: Iterable[str]) -> None:
        for name in names:
            if any(component.field_of(name) for component in self.components.values()):
                continue
            known = [
                f"{'env' if role == 'env' else 'solver'}.{field}"
                for role, component in self.components.items()
                for field in attrs.fields_dict(type(component.options))
            ]
            raise ElframeError(f"There is no option {name!r} here. {suggest(name, set(known))}")

    def _check_loadable(self, saved: SavedModel) -> None:
        """Refuses settings that would need another training."""

        def require(name: str, asked: object, trained: object) -> None:
            if spell(asked) != spell(trained):
                raise ElframeError(
                    f"The model in {saved.folder} was trained with {name} set to {spell(trained)}, "
                    f"and not {spell(asked)}. That is settled by its training."
                )

        for name in ("solver", "preset", "scramble"):
            require(flag(name), self.setting(name), saved.config[name])
        for name in self.config.changed("rules", "observations"):
            require(flag(name), self.setting(name), saved.size[name])
        for role, part in self.parts.items():
            for key, trained in saved.options_of(role, part.name).items():
                if hasattr(part.options, key):
                    require(f"solver.{key}", getattr(part.options, key), trained)

    @property
    def problem_label(self) -> str:
        """The environment and the data, as a table names them."""
        variant = self.config.changed(*PROBLEM_SETTINGS)
        named = [(self.env.name, self.env.changed_options)] if self.env else []
        if self.source:
            named.append((self.source.label, {}))
        if named:
            named[-1][1].update(variant)
        return " ".join(starmap(with_settings, named))

    @property
    def label(self) -> str:
        """The solver as a table names it, as in `crn:interpreter=exact`."""
        if self.config.name or self.solver is None:
            return self.config.name or ""
        settings = {name: self.setting(name) for name in self.config.changed(*SOLVER_SETTINGS)}
        if settings.get("generator", "") == self.solver.spec.generator:
            del settings["generator"]
        for role, part in self.parts.items():
            for key, value in part.changed_options.items():
                others = [p for p in self.parts.values() if hasattr(p.options, key)]
                shared = all(spell(getattr(other.options, key)) == value for other in others)
                settings[key if shared else f"{role}.{key}"] = value
        return with_settings(self.solver.name, settings)

    def _cast(self) -> str:
        """The solver, with the parts that it was given and takes."""
        roles = [r for r in self.config.changed("generator", "interpreter") if not self.is_idle(r)]
        return with_settings(self.setting("solver"), {role: self.setting(role) for role in roles})


def _with_parts(solver: Component[SolverSpec]) -> Component[SolverSpec]:
    """A user's subclass of `Rationalist` is given its two parts, as `crn` is."""
    source = solver.source
    is_subclass = isinstance(source, type) and issubclass(source, Rationalist)
    if is_subclass and solver.spec.takes_interpreter:
        return attrs.evolve(solver, spec=attrs.evolve(solver.spec, generator=LEARNED))
    if isinstance(source, Rationalist) and not source.needs_training:
        parts = source.generator, source.interpreter
        if any(part is not None and part.needs_training for part in parts):
            raise ElframeError(
                "A run does not fit the parts inside a Rationalist. Pass them as --generator and "
                "--interpreter, and leave --solver out or pass the class."
            )
    return solver


def with_settings(name: str, settings: Mapping[str, object]) -> str:
    """As in `crn:interpreter=exact`."""
    listed = ",".join(f"{key}={spell(value)}" for key, value in settings.items())
    return f"{name}:{listed}" if listed else name


def check_benchmark_seed(plans: Collection[Plan]) -> None:
    """Refuses one that none of these plans would draw with. A loaded model brings its own."""
    seeded = [plan for plan in plans if plan.config.benchmark_seed is not None and not plan.saved]
    if seeded and not any(plan.is_drawn for plan in seeded):
        raise ElframeError(
            "--benchmark-seed does not apply to a data folder, but with --noise or --scramble."
        )

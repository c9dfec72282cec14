"""Finding the installed plugins. One that is broken takes no other down."""

import sys
from contextlib import redirect_stdout
from functools import cache
from importlib.metadata import EntryPoint, entry_points, version
from itertools import product
from typing import Any, TypeVar, cast

import pluggy
from attrs import frozen

from elframe.errors import ElframeError, describe, suggest

from .specs import (
    ANY,
    CommandSpec,
    EnvironmentSpec,
    GeneratorSpec,
    Hooks,
    InterpreterSpec,
    SolverSpec,
    Spec,
)

S = TypeVar("S", bound=Spec)

NOUNS: dict[type[Spec], str] = {
    EnvironmentSpec: "environment",
    SolverSpec: "solver",
    GeneratorSpec: "generator",
    InterpreterSpec: "interpreter",
    CommandSpec: "command",
}


@frozen
class Offer:
    """A spec, with the distribution that it came in."""

    spec: Spec
    package: str
    version: str
    module: str
    """That of the entry point."""

    @property
    def slot(self) -> tuple[type, str, str | None]:
        """What no two offers may share. Each environment has its own names for parts."""
        return type(self.spec), self.spec.name, getattr(self.spec, "environment", None)


class Registry:
    """What the entry points of the group `elframe` offer."""

    def __init__(self) -> None:
        self.failures: list[dict[str, str]] = []
        """Each plugin that cannot be used, with its package and the reason."""
        self._offers: list[Offer] = []
        for entry in sorted(entry_points(group="elframe"), key=lambda entry: entry.name):
            origin = (entry.dist.name, entry.dist.version) if entry.dist else ("?", "?")
            try:
                self._offers += [Offer(spec, *origin, entry.module) for spec in _collect(entry)]
            except (Exception, SystemExit) as error:
                self._fail(entry.name, origin[0], describe(error))
        for offer in {offer.slot: offer for offer in self._offers}.values():
            if clash := self._clash(offer):
                self._fail(offer.spec.name, offer.package, clash)

    def specs(self, kind: type[S]) -> list[S]:
        """The usable specs of a kind."""
        usable = [offer.spec for offer in self._offers if not self._clash(offer)]
        return [spec for spec in usable if isinstance(spec, kind)]

    def find(self, kind: type[S], name: str, environment: str | None = None) -> S:
        """The spec of that name. A part for the environment comes before one for all."""
        scopes = (environment, None, ANY)
        for scope, offer in product(scopes, self._offers):
            if offer.slot == (kind, name, scope):
                if clash := self._clash(offer):
                    raise ElframeError(clash)
                return cast(S, offer.spec)
        known = [s.name for s in self.specs(kind) if getattr(s, "environment", None) in scopes]
        advice = suggest(name, known)
        if elsewhere := [offer.slot[2] for offer in self._offers if offer.slot[:2] == (kind, name)]:
            advice = f"One of that name is for the environment {elsewhere[0]!r}, with --env."
        raise ElframeError(f"There is no {NOUNS[kind]} {name!r}. {advice}{self.broken()}")

    @property
    def version(self) -> str:
        """That of elframe itself."""
        return version("elframe")

    def broken(self) -> str:
        """Lines to end a message about a name that is missing, as a broken plugin may own it."""
        return "".join(f"\nThe plugin {f['plugin']!r} failed: {f['reason']}" for f in self.failures)

    def offer(self, spec: Spec) -> Offer:
        """By its slot, as the spec may be from before the plugins were looked for again."""
        slot = Offer(spec, "", "", "").slot
        return next(offer for offer in self._offers if offer.slot == slot)

    def load(self, spec: Spec) -> Any:
        """The spec's target. If it cannot be imported, the error names the package."""
        try:
            return spec.load()
        except (Exception, SystemExit) as error:
            raise self._blame(spec, error) from error

    def build(self, spec: Spec, *arguments: object) -> Any:
        """What the spec's target returns for these arguments."""
        try:
            return self.load(spec)(*arguments)
        except ElframeError:
            raise
        except Exception as error:
            raise self._blame(spec, error) from error

    def _blame(self, spec: Spec, error: BaseException) -> ElframeError:
        return ElframeError(
            f"The {NOUNS[type(spec)]} {spec.name!r} of the package {self.offer(spec).package} "
            f"failed to load: {describe(error)}"
        )

    def _clash(self, offer: Offer) -> str | None:
        packages = sorted(other.package for other in self._offers if other.slot == offer.slot)
        if len(packages) == 1:
            return None
        return (
            f"The packages {' and '.join(packages)} both offer the {NOUNS[type(offer.spec)]} "
            f"{offer.spec.name!r}. Uninstall one, or rename it there."
        )

    def _fail(self, plugin: str, package: str, reason: str) -> None:
        self.failures.append({"plugin": plugin, "package": package, "reason": reason})


def _collect(entry: EntryPoint) -> list[Spec]:
    # A manager to itself, so that whatever goes wrong is this plugin's fault.
    manager = pluggy.PluginManager("elframe")
    manager.add_hookspecs(Hooks)
    with redirect_stdout(sys.stderr):  # Every command imports it, and some must print only JSON.
        manager.register(entry.load(), entry.name)
    manager.check_pending()
    specs = []
    for kind, noun in NOUNS.items():
        hook = f"elframe_{noun}s"
        for spec in (spec for result in getattr(manager.hook, hook)() for spec in result):
            if type(spec) is not kind:
                raise TypeError(f"{hook} must return {kind.__name__} objects, not {spec!r}")
            specs.append(spec)
    return specs


@cache
def registry() -> Registry:
    """The installed plugins, looked for once. `registry.cache_clear()` looks again."""
    return Registry()

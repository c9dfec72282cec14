"""Everything that decides a result, found without importing any solver's heavy code."""

from collections.abc import Collection
from typing import Any

import attrs

from elframe.cache.code import Code
from elframe.cache.reads import CORE
from elframe.evaluation.record import Provenance
from elframe.plugins.components import Component
from elframe.plugins.registry import registry

from .plan import Plan
from .problem import Problem


def code_of(components: Collection[Component[Any]], *, on_disk: bool = False) -> Code:
    """The code of those that are installed, with the versions of their packages."""
    modules = [module for component in components for module in component.modules]
    code = Code.on_disk(modules) if on_disk else Code.of(modules)
    offers = [registry().offer(one.spec) for one in components if not one.is_object]
    versions = {offer.package: offer.version for offer in offers}
    return attrs.evolve(code, versions={CORE: registry().version} | code.versions | versions)


def provenance(plan: Plan, problem: Problem) -> Provenance:
    """The resolved settings, and the code that they run."""
    config, components = plan.config, plan.components
    options = {role: component.recorded_options for role, component in components.items()}
    resolved: dict[str, Any] = {
        name: plan.setting(name) for name in attrs.fields_dict(type(config)) if name != "fresh"
    } | {
        "benchmark_seed": config.benchmark_settings.seed,
        "env_version": plan.env.spec.version if plan.env else None,
        "env_sample": problem.behaviour,
        "data_digest": plan.source and plan.source.digest(),
        "model_id": plan.saved and plan.saved.id,
        "objects": {role: one.identity() for role, one in components.items() if one.is_object},
        "option_files": {
            k: v for one in components.values() for k, v in one.option_files().items()
        },
        "options": {"env": {}, "solver": {}} | options,
    }
    code = code_of(components.values())
    return Provenance(config=resolved, versions=code.versions, sources=code.sources)

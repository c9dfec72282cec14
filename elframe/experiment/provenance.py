"""Everything that decides a result, found without importing any solver's heavy code."""

from collections.abc import Iterable
from typing import Any

import attrs

from elframe.cache.code import CORE, Code
from elframe.evaluation.record import Provenance
from elframe.plugins.components import Component
from elframe.plugins.registry import registry

from .plan import Plan
from .problem import Problem


def code_of(components: Iterable[Component[Any]]) -> Code:
    """The code of those that are installed, with the versions of their packages."""
    specs = [component.spec for component in components if not component.is_object]
    code = Code.of(spec.module for spec in specs)
    offers = map(registry().offer, specs)
    versions = {offer.package: offer.version for offer in offers}
    return Code(code.sources, {CORE: registry().version} | code.versions | versions)


def provenance(plan: Plan, problem: Problem) -> Provenance:
    """The resolved settings, and the code that they run."""
    config, components = plan.config, plan.components
    options = {role: attrs.asdict(component.options) for role, component in components.items()}
    resolved: dict[str, Any] = {
        name: plan.setting(name) for name in attrs.fields_dict(type(config))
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

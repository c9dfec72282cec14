"""Refusing the settings of a run that mean nothing to one question."""

from collections.abc import Collection, Mapping

from elframe.cache.packages import package_of
from elframe.cache.reads import CORE
from elframe.errors import ElframeError, flag
from elframe.experiment.model import Model


def refuse_idle(model: Model, roles: Collection[str], settings: Mapping[str, object]) -> None:
    """`roles` are the parts that the question is put to, and `settings` what the user gave."""
    parts = [model.plan.parts[role] for role in roles]
    who = f"the {list(roles)[-1]} {parts[-1].name!r}"
    given = [name for name, value in settings.items() if value is not None and value is not False]
    for name in given:
        if not _is_used(name, model, roles, given):
            raise ElframeError(f"{flag(name)} would change nothing here, for {who}. Leave it out.")
    for option in model.config.options:
        if not (option.startswith("env.") or any(part.field_of(option) for part in parts)):
            raise ElframeError(f"{option} would change nothing here, for {who}. Leave it out.")


def _is_used(setting: str, model: Model, roles: Collection[str], given: Collection[str]) -> bool:
    config, plan = model.config, model.plan
    parts = {role: plan.parts[role] for role in roles}
    # The core's own parts neither draw lots nor care what things are called.
    foreign = {
        role: part
        for role, part in parts.items()
        if part.is_object or package_of(part.spec.module) != CORE
    }

    def learns() -> bool:
        return any(model.assembly.member(role).learner.needs_training for role in roles)

    def trains() -> bool:
        return not plan.saved and learns()

    def draws_data() -> bool:
        return not plan.saved and (config.scramble or (plan.is_drawn and trains()))

    match setting:
        case "rules" | "observations" | "noise":
            return trains()
        case "data":
            return not plan.saved and (plan.env is None or trains())
        case "load":
            return "env" not in given or learns()
        case "benchmark_seed":
            return draws_data()
        case "seed":
            # A part for an environment is handed the seed. A loaded one keeps its own.
            return (config.benchmark_seed is None and draws_data()) or any(
                getattr(part.spec, "environment", None) or (not plan.saved and part.reads("seed"))
                for part in foreign.values()
            )
        case "scramble":
            return not plan.saved and any(
                not model.assembly.member(role).sees_names for role in foreign
            )
        case "preset" | "device":
            return any(part.reads(setting) for part in parts.values())
        case "generator" | "conjectures" | "strict":
            return "solver" in roles
        case "games" | "board" | "split" | "allow_seen" | "name" | "active" | "fresh":
            return False
    return True

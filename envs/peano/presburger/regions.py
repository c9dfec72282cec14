"""Sets of points built from half-spaces: what a formula becomes once the weights have read it."""

from collections.abc import Iterable, Iterator
from typing import TypeAlias

from attrs import define, frozen

from ..logic.verdicts import Undecided
from .forms import Direction, Form, half_space

MAX_STEPS = 500_000


@frozen
class Junction:
    """The intersection of two or more regions if `every`, else their union."""

    every: bool
    parts: tuple["Region", ...]


@frozen
class Quantified:
    """Where the body holds for `every` whole value of the variables, or else for some."""

    every: bool
    variables: tuple[int, ...]
    body: "Region"


# A form stands for the half-space where it is positive; a bool, for everywhere or nowhere.
Region: TypeAlias = bool | Form | Junction | Quantified


@define
class Budget:
    """Work is counted in steps, not seconds, so that verdicts are the same on every machine."""

    limit: int = MAX_STEPS
    spent: int = 0

    def spend(self, steps: int = 1) -> None:
        self.spent += steps
        if self.spent > self.limit:
            raise Undecided(f"the search would take more than {self.limit:,} steps")


def join(every: bool, regions: Iterable[Region]) -> Region:
    """An intersection or union, flattened. Of parallel half-spaces, only the decisive one stays."""
    spaces: dict[Direction, Form] = {}
    others: list[Region] = []
    for region in regions:
        for part in parts_of(region, every):
            if isinstance(part, Form):
                rival = spaces.setdefault(key := part.direction(), part)
                if (part.offset < rival.offset) == every:
                    spaces[key] = part
            elif not isinstance(part, bool):
                others.append(part)
            elif part != every:
                return part
    for _, layers in slabs(spaces):
        if layers <= 0 if every else layers >= 0:
            return not every
    parts = (*spaces.values(), *others)
    return Junction(every, parts) if len(parts) > 1 else parts[0] if parts else every


def parts_of(region: Region, every: bool) -> tuple[Region, ...]:
    return region.parts if isinstance(region, Junction) and region.every == every else (region,)


def slabs(spaces: dict[Direction, Form]) -> Iterator[tuple[Form, float]]:
    """Each half-space that faces another, and the number of layers that the two share."""
    for key, space in spaces.items():
        if facing := spaces.get(tuple([(variable, -slope) for variable, slope in key])):
            yield space, space.offset + facing.offset


def equations(region: Region) -> list[Form]:
    """The half-spaces whose first layer holds all of the region."""
    spaces = {part.direction(): part for part in parts_of(region, True) if isinstance(part, Form)}
    return [space for space, layers in slabs(spaces) if layers == 1]


def complement(region: Region, budget: Budget) -> Region:
    budget.spend()
    match region:
        case Form():
            return region.negated()
        case Junction(every, parts):
            return Junction(not every, tuple(complement(part, budget) for part in parts))
        case Quantified(every, variables, body):
            return Quantified(not every, variables, complement(body, budget))
    return not region


def half_spaces(region: Region) -> Iterator[Form]:
    pending = [region]
    while pending:
        match pending.pop():
            case Form() as space:
                yield space
            case Junction(_, parts):
                pending += reversed(parts)
            case Quantified(_, _, body):
                pending.append(body)


def free_variables(region: Region, budget: Budget) -> set[int]:
    budget.spend()
    match region:
        case Form(slopes):
            return set(slopes)
        case Junction(_, parts):
            return set().union(*(free_variables(part, budget) for part in parts))
        case Quantified(_, variables, body):
            return free_variables(body, budget) - set(variables)
    return set()


def substitute(region: Region, variable: int, value: Form, budget: Budget) -> Region:
    budget.spend()
    match region:
        case Form(slopes) if variable in slopes:
            budget.spend(len(slopes) + len(value.slopes))
            return half_space(region.substituted(variable, value))
        case Junction(every, parts):
            return join(every, (substitute(part, variable, value, budget) for part in parts))
        case Quantified(every, variables, body):
            return Quantified(every, variables, substitute(body, variable, value, budget))
    return region

"""Branch and bound over learned coefficients: find a whole point in a region, or show it has none.

The bound is the region's shadow with one variable projected away: no point in the shadow, no point
in the region. The branches are the alternatives of a union, and the layers next to a boundary.
"""

import math
from typing import TypeAlias

from .forms import Form, boundary, half_space, stride
from .regions import (
    Budget,
    Junction,
    Region,
    equations,
    half_spaces,
    join,
    parts_of,
    slabs,
    substitute,
)

Point: TypeAlias = dict[int, int]  # a missing variable is 0
Splinters: TypeAlias = list[tuple[Form, int]]
"""Half-spaces, each with how many of its first layers to try."""

_FEW_SPLINTERS = 16


def find_point(region: Region, budget: Budget) -> Point | None:
    """A whole point in a region without quantifiers. Unions are opened only when they must be."""
    pending = [region]
    while pending:
        parts = parts_of(pending.pop(), True)
        budget.spend(len(parts))
        unions = [part for part in parts if isinstance(part, Junction)]
        cell = join(True, [part for part in parts if not isinstance(part, Junction)])
        if (point := _find_in_cell(cell, budget)) is None:
            continue
        missed = [union for union in unions if not _contains(union, point, budget)]
        if not missed:
            return point
        opened = min(missed, key=lambda union: len(union.parts))
        rest = [cell, *(union for union in unions if union is not opened)]
        budget.spend(len(parts) * len(opened.parts))
        pending += [join(True, [*rest, option]) for option in reversed(opened.parts)]
    return None


def value_at(term: Form, point: Point) -> int:
    """The value of a term whose coefficients are whole numbers."""
    return int(term.offset) + sum(int(k) * point.get(v, 0) for v, k in term.slopes.items())


def _contains(region: Region, point: Point, budget: Budget) -> bool:
    budget.spend()
    if isinstance(region, Junction):
        inside = (_contains(part, point, budget) for part in region.parts)
        return all(inside) if region.every else any(inside)
    return (half_space(region.at(point)) if isinstance(region, Form) else region) is True


def _find_in_cell(cell: Region, budget: Budget) -> Point | None:
    """A whole point in an intersection of half-spaces."""
    if isinstance(cell, bool):
        return {} if cell else None
    if planes := equations(cell):
        return _find_on_plane(cell, planes, budget)

    spaces = list(half_spaces(cell))
    budget.spend(sum(len(space.slopes) for space in spaces))
    variable, lowers, uppers = _easiest_variable(spaces)
    others = [space for space in spaces if variable not in space.slopes]

    def find_in_shadow(tops: list[Form]) -> Point | None:
        budget.spend(sum(4 + len(lower.slopes) for lower in lowers) * len(tops))
        shadow = [_real_shadow(lower, top, variable) for lower in lowers for top in tops]
        return _find_in_cell(join(True, [*others, *shadow]), budget)

    if (point := find_in_shadow(uppers)) is None:
        return None
    if (lifted := _lift(point, variable, lowers, uppers)) is not None:
        return lifted

    # The cell is too thin over this point. Over any point of the dark shadow it is a step thick.
    splinters = _splinters(spaces, variable, lowers, uppers)
    if _size(splinters) > _FEW_SPLINTERS:
        lowered = [upper.shifted(1 - stride(upper, variable)) for upper in uppers]
        point = find_in_shadow(lowered)
        if point is not None and (lifted := _lift(point, variable, lowers, uppers)):
            return lifted
    for space, layers in splinters:
        for layer in range(layers):
            budget.spend(len(spaces))
            plane = [space.shifted(-layer), space.negated().shifted(layer + 1)]
            if (point := _find_in_cell(join(True, [cell, *plane]), budget)) is not None:
                return point
    return None


def _lift(point: Point, variable: int, lowers: list[Form], uppers: list[Form]) -> Point | None:
    """A point of the shadow, with a whole value of the variable if its bounds leave one."""
    lows, highs = (
        [int(boundary(space.at(point, but=variable), variable).offset) for space in side]
        for side in (lowers, uppers)
    )
    value = max(lows, default=min([0, *highs]))
    return point | {variable: value} if all(value <= high for high in highs) else None


def _splinters(
    spaces: list[Form], variable: int, lowers: list[Form], uppers: list[Form]
) -> Splinters:
    """The fewest layers of which one holds a whole point of the cell, if it has any.

    Moving the variable as far as it goes ends within one stride of some bound. A narrow slab,
    such as a digit's range, may have fewer layers than that.
    """
    choices = [[(space, stride(space, variable)) for space in side] for side in (lowers, uppers)]
    by_direction = {space.direction(): space for space in spaces}
    choices += [[(space, int(layers))] for space, layers in slabs(by_direction)]
    return min(choices, key=_size)


def _size(splinters: Splinters) -> int:
    return sum(layers for _, layers in splinters)


def _find_on_plane(cell: Region, planes: list[Form], budget: Budget) -> Point | None:
    """Solve an equation for its gentlest variable, or shear the grid until it can be solved."""
    plane, variable = min(
        ((plane, variable) for plane in planes for variable in plane.slopes),
        key=lambda choice: (stride(*choice), len(choice[0].slopes)),
    )
    term = boundary(plane, variable)
    if stride(plane, variable) > 1:
        term = Form(term.slopes | {variable: 1.0}, term.offset)
    point = _find_in_cell(substitute(cell, variable, term, budget), budget)
    return None if point is None else point | {variable: value_at(term, point)}


def _easiest_variable(spaces: list[Form]) -> tuple[int, list[Form], list[Form]]:
    """The variable with the most faithful, then the smallest shadow, and what bounds it."""
    sides: dict[int, tuple[list[Form], list[Form]]] = {}
    for space in spaces:
        for variable, slope in space.slopes.items():
            sides.setdefault(variable, ([], []))[slope < 0].append(space)

    def cost(variable: int) -> tuple[int, int]:
        lowers, uppers = sides[variable]
        skipped = min(sum(stride(s, variable) - 1 for s in side) for side in (lowers, uppers))
        return skipped, len(lowers) * len(uppers)

    easiest = min(sides, key=cost)
    return easiest, *sides[easiest]


def _real_shadow(lower: Form, upper: Form, variable: int) -> Region:
    """Where a lower bound of the variable is not above an upper one."""
    rise, fall = stride(lower, variable), stride(upper, variable)
    common = math.gcd(rise, fall)
    # Whole points lie at least half a gap inside each half-space.
    both = lower.shifted(-0.5).scaled(fall // common).plus(upper.shifted(-0.5), rise // common)
    return half_space(both.shifted(0.5))

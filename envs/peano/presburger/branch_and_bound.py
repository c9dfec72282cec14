"""Branch and bound over learned coefficients: find a whole point in a region, or show it has none.

The bound is the region's shadow with one variable projected away: no point in the shadow, no point
in the region. The branches are the alternatives of a union, and the layers next to a boundary.
"""

from typing import TypeAlias

from .forms import Form, boundary, half_space, stride
from .regions import Budget, Junction, Region, equations, half_spaces, join, parts_of, substitute

Point: TypeAlias = dict[int, int]  # a missing variable is 0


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
    budget.spend(sum(4 + len(lower.slopes) for lower in lowers) * len(uppers))
    shadow: list[Region] = [space for space in spaces if variable not in space.slopes]
    shadow += [_real_shadow(lower, upper, variable) for lower in lowers for upper in uppers]
    if (point := _find_in_cell(join(True, shadow), budget)) is None:
        return None

    lows, highs = (
        [int(boundary(space.at(point, but=variable), variable).offset) for space in side]
        for side in (lowers, uppers)
    )
    value = max(lows, default=min([0, *highs]))
    if all(value <= high for high in highs):
        return point | {variable: value}

    # The cell is too thin here to hold a whole point. If it holds one anywhere, then lowering the
    # variable as far as it goes ends within one stride of some lower bound.
    for lower in lowers:
        for layer in range(stride(lower, variable)):
            budget.spend(len(spaces))
            plane = [lower.shifted(-layer), lower.negated().shifted(layer + 1)]
            if (point := _find_in_cell(join(True, [cell, *plane]), budget)) is not None:
                return point
    return None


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
    # Whole points lie at least half a gap inside each half-space.
    low = lower.shifted(-0.5).scaled(-upper.slopes[variable], upper.slope_error)
    both = low.plus(upper.shifted(-0.5), lower.slopes[variable], lower.slope_error)
    return half_space(both.shifted(0.5))

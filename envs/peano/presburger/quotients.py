"""Variables that stand for a quotient, such as x // 60, which no linear form can spell.

A quotient has exactly one value at each point, so it can join the free variables, whatever
quantifiers and negations lie between them and the place where it is used.
"""

import math

from attrs import Factory, define, frozen

from .forms import Direction, Form, boundary, stride
from .regions import Region, join


@frozen
class Quotient:
    """`variable` is `dividend // divisor`. Like a witness, it is a move made of whole numbers."""

    variable: int
    dividend: Form
    divisor: int

    def definition(self) -> Region:
        """Where the remainder is at least 0, and less than the divisor."""
        slopes = self.dividend.slopes | {self.variable: -float(self.divisor)}
        above = Form(slopes, self.dividend.offset + 0.5)
        return join(True, [above, above.negated().shifted(self.divisor)])


@define
class Quotients:
    """The quotients made so far, numbered -1, -2, and so on. A dividend may hold earlier ones."""

    _known: dict[tuple[Direction, int], Quotient] = Factory(dict)

    def witnesses(self, space: Form, variable: int) -> list[Form]:
        """One or two terms for `variable`, of which one just enters a half-space at any point."""
        term, divisor = boundary(space, variable), stride(space, variable)
        left_over = space.substituted(variable, Form(term.slopes, 0.0))
        left_over.require_precision(dict.fromkeys(left_over.slopes, 1))
        slopes = {v: float(round(slope)) for v, slope in left_over.slopes.items() if round(slope)}
        if not slopes:
            return [term]
        dividend = Form(slopes, math.floor(space.offset))
        fresh = Quotient(-1 - len(self._known), dividend, divisor)
        quotient = self._known.setdefault((dividend.direction(), divisor), fresh)
        # Dividends that differ by a constant share a quotient, give or take a carry.
        shift = int(dividend.offset - quotient.dividend.offset)
        carries = dict.fromkeys((shift + remainder) // divisor for remainder in (0, divisor - 1))
        sign = math.copysign(1.0, space.slopes[variable])
        return [Form(term.slopes | {quotient.variable: -sign}, -sign * carry) for carry in carries]

    def needed_for(self, variables: set[int]) -> list[Quotient]:
        """Those among the variables and those in their dividends, oldest first."""
        needed = []
        for quotient in reversed(self._known.values()):
            if quotient.variable in variables:
                variables = variables.union(quotient.dividend.slopes)
                needed.append(quotient)
        return needed[::-1]

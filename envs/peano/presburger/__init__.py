"""A decision procedure for Presburger arithmetic, whose coefficients may be learned and inexact.

evaluation         Where a formula holds, for values of its free variables
number_line        The eight coefficients of S, + and >, by which formulas become regions
decision           A point in any region, and whether a region holds given points
elimination        Quantifier elimination, after Cooper
quotients          Variables that stand for x // k, so that k need not be k cases
branch_and_bound   An integer point in a region without quantifiers, after the Omega test
regions            Unions and intersections of half-spaces
forms              Linear forms with error bounds
"""

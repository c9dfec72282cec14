"""A decision procedure for Presburger arithmetic, whose coefficients may be learned and inexact.

evaluation         Where a formula holds, for values of its free variables
number_line        The eight coefficients of S, + and >, by which formulas become regions
elimination        Quantifier elimination, after Cooper
branch_and_bound   An integer point in a region without quantifiers, after the Omega test
regions            Unions and intersections of half-spaces
forms              Linear forms with error bounds
"""

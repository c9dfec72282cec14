"""The prototype model: a predicate is a few inputs, each of which answers for its orbit.

groups, predicates   The symmetries, and prototypes under any of them
order, training      The model of a total order, and how it is learned from axioms
"""

"""Peano: arithmetic on the naturals, and mental models that learn it from axioms.

Ways in           plugin, commands, drawing, models
Formulas          syntax, parser, random_sentences
The environment   environment, rules, interpreter, meaning
Deciding          line (formulas to regions), forms, regions, quantifiers, branching
Either model      axioms, fitting, verdicts
Parametric model  weights, constraints, training, survey (weights to a line), parametric, refuters
Prototype model   groups, prototypes, order, order_training, collinearity
"""

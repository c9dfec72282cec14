"""Peano: arithmetic on the naturals, and mental models that learn it from axioms.

plugin, commands, drawing         The entry point, `elframe peano`, and its figure
models, collinearity              The mental models by name, and a second use of prototypes
environment, rules, interpreter   The environment
parametric/, prototype/           The two mental models
learning/                         The axioms and the optimiser that they share
presburger/                       The decision procedure, on true or on learned coefficients
parser                            Text to formulas
logic/                            Formulas and verdicts
"""

"""The parametric model: numbers are vectors, S and + are affine maps, and > is a half-space.

training, constraints   Axioms to residuals, and residuals to weights
weights                 The network
coefficients            Weights to a number line, on which the decision procedure runs
model, refuters         The judge, and three searches for a counterexample
"""

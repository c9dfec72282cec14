"""Patterns from examples, by Bayesian inference. A cost is a negative log probability, in nats."""

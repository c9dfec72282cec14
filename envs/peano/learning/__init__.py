"""What both mental models learn from, and with.

axioms          The axioms that can be learned; the built-in ones are the `.axioms` files
least_squares   The optimiser
"""

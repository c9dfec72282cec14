"""First-order arithmetic, apart from any model of it.

syntax             Terms and formulas, and the walks over them
builder            The grammar's trees to formulas, with shorthands written out
verdicts           What a judge can say about a sentence
random_sentences   Sentences to optimise and measure judges on
"""

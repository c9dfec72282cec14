"""The learned conjecture generator.

- `network`: an encoder of boards, and a decoder of explanations.
- `dreams`: made-up explanations, tagged by the learned interpreter.
- `objectives`: what the network learns from, with dreams or without.
- `learned`: `LearnedGenerator`, the part that a solver uses.
"""

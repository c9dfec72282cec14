"""The learned conjecture generator.

For any language:

- `prior`: a language model of the training explanations.
- `dream_table`: its sentences, tagged by the learned interpreter.
- `retrieval`, `evolution`: finding the dreams that fit a board, and revising near misses.
- `general`: the generator that those make.

For a flat language, where it is much quicker:

- `network`: an encoder of boards, and a decoder of explanations.
- `dreams`, `objectives`: what that learns from.
- `decoding`: the generator that it makes.

- `learned`: `LearnedGenerator`, the part that a solver uses.
"""

"""What networks take in, as tensors.

- `elements`: elements, and the alphabet of their tokens.
- `tokenizer`: sentences.
- `boards`: batches of boards.
- `limits`: the largest training sets that are taken.
- `dataset`: the training set, and random batches of it.
"""

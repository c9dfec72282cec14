"""What networks take in, as tensors.

- `elements`: elements, and the alphabet of their tokens.
- `tokenizer`: sentences.
- `boards`: batches of boards.
- `dataset`: the training set, and random batches of it.
"""

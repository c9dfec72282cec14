"""The size of every network."""

from attrs import frozen


@frozen(kw_only=True)
class Sizes:
    """A saved model keeps its own, so these defaults are free to change."""

    word: int = 32
    """A word's vector."""

    # The general interpreter: what it keeps for a place, and how places hear of each other.
    state: int = 24
    fields: int = 8
    relations: int = 8
    scans: int = 8

    prior: int = 48
    """The state of the language model."""

    # The counting evaluator.
    roles: int = 4
    role_predicates: int = 2
    fixed_predicates: int = 4
    units: int = 16
    totals: int = 8
    steps: int = 24

    # The matching evaluator.
    context: int = 48
    pair: int = 48
    reach: int = 4

    # From an element to its features, and from a board of those to a memory.
    symbol: int = 16
    detectors: int = 96
    features: int = 192
    memory: int = 192

    # The decoder of explanations.
    prefix: int = 40
    decoder: int = 128

    # The empiricists' rule for weighing features.
    passes: int = 4
    update: int = 16

    # The paper's transformers.
    layers: int = 4
    heads: int = 8
    transformer: int = 256
    interpreter: int = 128
    dropout: float = 0.1
    final_norm: bool = True
    scaled_inputs: bool = True

"""All that it takes to build a network, which is far less than it takes to train one."""

from collections.abc import Sequence

import torch
from attrs import frozen

from elframe import Elements, Observations

from ..data.boards import Boards, stack_boards
from ..data.elements import Alphabet, EncodedElements
from ..induction.syntax import Syntax
from ..sizes import Sizes


@frozen(eq=False)
class ModelSpec:
    """The language's form, the elements' tokens, and the sizes and device of the networks."""

    syntax: Syntax
    alphabet: Alphabet
    sizes: Sizes
    device: torch.device

    def encode(self, elements: Elements) -> EncodedElements:
        return self.alphabet.encode(elements, self.device)

    def stack(self, boards: Sequence[Observations]) -> Boards:
        return stack_boards(boards, self.alphabet, self.device)

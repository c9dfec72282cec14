"""The paper's interpreter: a decoder of the element attends to an encoding of the rule."""

from torch import Tensor, nn

from ...data.elements import EncodedElements
from ...induction.vocabulary import END
from ...networks.spec import ModelSpec
from ...networks.transformer import LabelDecoder, Positions, Stack, encode_memory
from .base import Evaluator, Programs


class TransformerEvaluator(Evaluator):
    def __init__(self, spec: ModelSpec) -> None:
        super().__init__()
        width = spec.sizes.interpreter
        self.words = nn.Embedding(len(spec.syntax.vocabulary), width)
        self.positions = Positions(spec.sizes, scaled=True)
        self.rules = Stack(nn.TransformerEncoderLayer, width, spec.sizes)
        self.labels = LabelDecoder(spec, width, scaled=True)

    def encode(self, word_ids: Tensor) -> Programs:
        return [encode_memory(self.rules, self.positions(self.words(word_ids)), word_ids == END)]

    def forward(self, programs: Programs, encoded: EncodedElements) -> Tensor:
        return self.labels.forward(programs[0], encoded)

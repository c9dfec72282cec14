from itertools import product

import torch

from elframe import Observations
from elframe_solvers.data.tokenizer import pad
from elframe_solvers.induction.vocabulary import END
from elframe_solvers.networks.decoder import SumDecoder
from elframe_solvers.networks.encoder import BoardEncoder
from elframe_solvers.sizes import Sizes


def test_a_board_is_summed_up_alike_in_any_order_and_company(toy, spec):
    board, encoder = toy.benchmark.games[0].board, BoardEncoder(spec)
    small = Observations(board.elements[:3], board.tags[:3])
    mirrored = Observations(small.elements[::-1], small.tags[::-1])
    alone = encoder(spec.stack([mirrored]))[0]
    assert torch.allclose(encoder(spec.stack([board, small]))[1], alone, atol=1e-4)


def test_a_wide_beam_ranks_every_sentence_by_its_chance():
    torch.manual_seed(0)
    decoder = SumDecoder(words=5, longest=3, sizes=Sizes()).requires_grad_(False)
    memory = torch.randn(2, Sizes().memory)
    sentences = [words for length in (1, 2, 3) for words in product((2, 3, 4), repeat=length)]
    for board, beam in enumerate(decoder.search(memory, 100)):
        owners = torch.full((len(sentences),), board)
        order = decoder.log_chances(memory, owners, pad(sentences, spare=1)).argsort(
            descending=True
        )
        assert [tuple(w for w in words if w != END) for words in beam] == [
            sentences[i] for i in order
        ]

"""The general interpreter's shortcuts give what the plain computation does."""

import attrs
import numpy as np
import pytest
import torch

from elframe_solvers.data.tokenizer import pad
from elframe_solvers.interpreter.general_network import GeneralNetwork
from elframe_solvers.interpreter.trie import suffix_trie
from elframe_solvers.networks.relations import gather, scan


def random_sentences(spec, seed, count=40):
    random = np.random.RandomState(seed)
    lengths = random.randint(1, 6, size=count)
    return [tuple(random.randint(2, 5, size=length).tolist()) for length in lengths]


def network_of(spec, ordered=True):
    torch.manual_seed(0)
    alphabet = attrs.evolve(spec.alphabet, ordered=ordered)
    return GeneralNetwork(attrs.evolve(spec, alphabet=alphabet)).requires_grad_(False)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("ordered", [True, False])
def test_the_trie_gives_the_chances_of_each_sentence_run_alone(spec, rows, seed, ordered):
    network, sentences = network_of(spec, ordered), random_sentences(spec, seed)
    encoded = spec.encode(rows(*["rgbb", "r", "", "bg?", "gggrbr"] * 15))
    own = encoded._replace(codes=encoded.codes.expand(len(sentences), -1, -1))
    plain = network(network.parse(sentences), own).sigmoid()
    assert torch.allclose(network.answer(sentences, encoded), plain, atol=1e-4)


def test_an_elements_chance_does_not_depend_on_its_company(spec, rows):
    network, sentences = network_of(spec), random_sentences(spec, 0)
    for text in ("rg", ""):
        alone = network.answer(sentences, spec.encode(rows(text)))
        together = network.answer(sentences, spec.encode(rows(text, "bbbrgr")))
        assert torch.allclose(alone[:, 0], together[:, 0], atol=1e-4)


def test_order_counts_only_where_it_matters(spec, rows):
    encoded, sentences = spec.encode(rows("rgbb", "bgbr")), random_sentences(spec, 1)
    for ordered in (True, False):
        first, second = network_of(spec, ordered).answer(sentences, encoded).T
        assert torch.allclose(first, second, atol=1e-4) != ordered


def test_sentences_that_end_alike_share_nodes():
    trie = suffix_trie(pad([(2, 3, 4), (2, 3), (2, 3, 5), (6,)]))
    assert [level.words.tolist() for level in trie] == [[2, 6], [3], [4, 5]]
    assert [level.rows.tolist() for level in trie] == [[3], [1], [0, 2]]


def test_gathering_is_a_matrix_product_with_its_gradient():
    torch.manual_seed(0)
    weights = torch.rand(3, 2, 2, 3, 4, dtype=torch.double, requires_grad=True)
    values = torch.rand(2, 4, 3, 4, dtype=torch.double, requires_grad=True)
    plain = torch.einsum("jbhie,bhcje->bhcie", weights, values.unflatten(1, (2, 2)))
    assert torch.allclose(gather(weights, values), plain.flatten(1, 2))
    assert torch.autograd.gradcheck(gather, (weights, values))


def test_a_scan_carries_a_value_past_open_gates_in_both_directions():
    values = torch.tensor([0.0, 1, 0, 0]).expand(1, 2, 4)[..., None]
    carried = scan(values, 1 - values)
    assert carried[0, :, :, 0].tolist() == [[0, 1, 1, 1], [1, 1, 0, 0]]

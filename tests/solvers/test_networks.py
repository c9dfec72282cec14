from itertools import product

import numpy as np
import pytest
import torch

from elframe import Elements, ElframeError, Observations, Phenomenon, TrainingSet
from elframe_solvers import counter
from elframe_solvers.blueprint import choose_device
from elframe_solvers.boards import stack_boards
from elframe_solvers.decoder import SumDecoder
from elframe_solvers.encoder import BoardEncoder
from elframe_solvers.features import Features
from elframe_solvers.interpreter import LearnedInterpreter
from elframe_solvers.reader import Reader
from elframe_solvers.reading import EVALUATORS
from elframe_solvers.sizes import USUAL
from elframe_solvers.study import Study
from elframe_solvers.vocabulary import END, pad

RULES = ["first is red", "last isnt blue or second is green"]


def rows(*texts):
    colours = {"r": "red", "g": "green", "b": "blue", "?": "purple"}
    return Elements.of(tuple((bead, colours[bead]) for bead in text) for text in texts)


def untrained(study, kind="counter"):
    torch.manual_seed(0)
    reader = Reader(study.syntax, EVALUATORS[kind](study))
    for parameter in reader.requires_grad_(False).parameters():
        parameter += 0.05 * torch.randn_like(parameter)
    return LearnedInterpreter(study, reader.eval())


@pytest.mark.parametrize("kind", EVALUATORS)
def test_a_tag_does_not_depend_on_the_rest_of_the_batch(study, kind):
    interpreter, texts = untrained(study, kind), ["rg", "rgbb", "r?gbbrg"]
    rules = [*RULES, "first is red is", "nonsense"]
    together = interpreter.probabilities(rules, rows(*texts))
    alone = [[interpreter.probabilities([r], rows(text))[0, 0] for text in texts] for r in rules]
    assert together == pytest.approx(np.array(alone), rel=0.02, abs=1e-6)


@pytest.mark.parametrize("kind", EVALUATORS)
def test_a_list_long_enough_to_be_kept_reads_as_its_parts_do(study, kind):
    interpreter, elements = untrained(study, kind), rows("rgbb", "bbgr")
    words = ["first", "last", "second", "is", "isnt", "red", "green", "blue", "third"]
    rules = list(map(" ".join, product(words, repeat=4)))
    parts = [interpreter.probabilities(part, elements) for part in (rules[:3000], rules[3000:])]
    kept = interpreter.probabilities(rules, elements)
    assert kept == pytest.approx(np.concatenate(parts), rel=0.02, abs=1e-6)


@pytest.mark.parametrize("kind", EVALUATORS)
def test_questions_get_the_same_answers_together_as_apart(toy, study, kind):
    interpreter, random = untrained(study, kind), np.random.RandomState(0)
    rules, pool = [*toy.semantics.rules, "and is", "nonsense"], toy.semantics.elements
    questions = [
        (random.choice(rules, count).tolist(), pool[random.randint(len(pool), size=size)])
        for count, size in [(3, 5), (1, 40), (200, 3), (100, 1), (0, 2), (2, 0), (300, 2), (1, 1)]
    ]
    for question, chances in zip(questions, interpreter.each(questions), strict=True):
        alone = interpreter.probabilities(*question)
        assert chances == pytest.approx(alone, rel=0.02, abs=1e-6, nan_ok=True)


def test_large_alphabets_take_another_route_to_the_same_tags(study, monkeypatch):
    interpreter, elements = untrained(study), rows("rg", "rgbb", "bbgr")
    expected = interpreter.probabilities(RULES, elements)
    monkeypatch.setattr(counter, "_FEW_SYMBOLS", 0)
    assert interpreter.probabilities(RULES, elements) == pytest.approx(expected, abs=1e-3)


def test_clauses_joined_in_a_new_way_are_abstained_on(study):
    rules = ["first is red and last is red or second is red", "and last is red", RULES[1]]
    chances = untrained(study).probabilities(rules, rows("rgbb"))
    assert np.isnan(chances[:, 0]).tolist() == [True, True, False]


def test_order_means_nothing_in_an_unordered_universe(toy, make_setup):
    study = Study(TrainingSet(toy.training.phenomena, ordered=False), make_setup())
    elements = rows("rgbb", "bbgr")
    first, second = untrained(study).probabilities(RULES, elements).T
    assert first == pytest.approx(second, abs=1e-3)
    assert torch.allclose(*Features(study)(study.encode(elements)), atol=1e-5)


def test_a_board_is_summed_up_alike_in_any_order_and_company(toy, study):
    board, encoder = toy.benchmark.games[0].board, BoardEncoder(study)
    small = Observations(board.elements[:3], board.tags[:3])
    mirrored = Observations(small.elements[::-1], small.tags[::-1])
    alone = encoder(stack_boards(study, [mirrored]))[0]
    assert torch.allclose(encoder(stack_boards(study, [board, small]))[1], alone, atol=1e-4)


def test_a_huge_board_is_thinned_to_both_tags(study):
    board = Observations(rows(*["rgbb"] * 5000), np.arange(5000) >= 4990)
    assert stack_boards(study, [board]).tags.unique(return_counts=True)[1].tolist() == [246, 10]


def test_a_wide_beam_ranks_every_sentence_by_its_chance():
    torch.manual_seed(0)
    decoder = SumDecoder(words=5, longest=3, sizes=USUAL).requires_grad_(False)
    memory = torch.randn(2, USUAL.memory)
    sentences = [words for length in (1, 2, 3) for words in product((2, 3, 4), repeat=length)]
    for board, beam in enumerate(decoder.search(memory, 100)):
        owners = torch.full((len(sentences),), board)
        order = decoder.log_chances(memory, owners, pad(sentences, spare=1)).argsort(
            descending=True
        )
        assert [tuple(w for w in words if w != END) for words in beam] == [
            sentences[i] for i in order
        ]


def test_draws_keep_to_their_rule_and_even_out_the_tags(make_setup):
    tags = [np.arange(100) < 10, np.zeros(7, dtype=bool)]
    phenomena = [Phenomenon("a b", Observations(rows(*["r"] * len(t)), t)) for t in tags]
    study, rules = Study(TrainingSet(tuple(phenomena)), make_setup()), torch.arange(2)
    torch.manual_seed(0)
    for evenness, share in [(0.0, 0.1), (1.0, 0.5)]:
        drawn = study.draw(rules, 5000, evenness)
        assert [set(row) for row in drawn.tolist()] == [set(range(100)), set(range(100, 107))]
        assert study.tags[drawn[0]].float().mean() == pytest.approx(share, abs=0.03)


def test_overlong_elements_are_refused(study):
    with pytest.raises(ElframeError, match="up to 256 places, not 300"):
        study.encode(rows("r" * 300))


@pytest.mark.parametrize("name", ["gpu", "cuda:99", "meta"])
def test_an_unusable_device_is_named(name):
    with pytest.raises(ElframeError, match=name):
        choose_device(name)

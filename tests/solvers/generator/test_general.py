"""The general generator's parts, with the toy's exact meaning standing in for a network."""

import numpy as np
import pytest
import torch

import elframe
from elframe import Elements, Setup
from elframe_solvers.generator.dream_table import dream_table
from elframe_solvers.generator.evolution import Population, Trigrams
from elframe_solvers.generator.general import GeneralGenerator
from elframe_solvers.generator.retrieval import unpad
from elframe_solvers.interpreter.network import InterpreterNetwork
from elframe_solvers.plugin import Options
from elframe_solvers.training.context import TrainingContext


class Oracle(InterpreterNetwork):
    parse = forward = None

    def __init__(self, spec, interpreter):
        super().__init__()
        self.spec, self.exact = spec, interpreter

    def chances(self, sentences, encoded):
        tokens = [None, *(token for _, token in self.spec.alphabet.tokens)]
        fields = [None, *(field for field, _ in self.spec.alphabet.tokens)]
        used = (row.nonzero()[:, 0].tolist() for row in encoded.symbols[1:])
        alphabet = tuple(tuple(tokens[i] for i in sorted(r, key=fields.__getitem__)) for r in used)
        elements = Elements(alphabet, encoded.codes.numpy() - 1)
        texts = list(map(self.spec.syntax.vocabulary.decode, sentences))
        yield torch.from_numpy(self.exact.probabilities(texts, elements))


@pytest.fixture(scope="module", autouse=True)
def few_dreams():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("elframe_solvers.generator.dream_table._MOST_DREAMS", 3000)
        yield


@pytest.fixture(scope="module")
def dreamed(toy):
    context = TrainingContext(toy.training, Setup(options=Options()), Options)
    oracle = Oracle(context.spec, toy.environment.interpreter)
    return context.spec, dream_table(context, oracle)[0], oracle


def test_dreams_are_new_meanings_and_retrieval_finds_them(toy, dreamed):
    spec, table, _ = dreamed
    texts = map(spec.syntax.vocabulary.decode, unpad(table.sentences))
    classes = [found for found in map(toy.semantics.class_of, texts) if found is not None]
    assert len(set(classes)) == len(classes) > 1.3 * len(toy.training.phenomena)

    games = [game for game in toy.benchmark.games if not toy.benchmark.key[game.id].held_out]
    proposals = GeneralGenerator(*dreamed).propose([game.board for game in games], 3)
    found = [
        any(toy.semantics.equivalent(text, toy.benchmark.key[game.id].explanation) for text in some)
        for game, some in zip(games, proposals, strict=True)
    ]
    assert np.mean(found) > 0.9

    torch.manual_seed(0)
    drawn = table.prior.sample(100_000)
    assert 0.9 < sum(drawn.values()) <= 1 + 1e-6


@pytest.mark.parametrize(
    "parents",
    [
        ["first is red and second is red", "third is green and last is green"],
        ["first is red and last is red"],
    ],
    ids=["crossover", "mutation"],
)
def test_near_misses_evolve_into_the_truth(toy, dreamed, parents):
    (spec, table, oracle), truth = dreamed, "first is red and last is green"
    elements, vocabulary = toy.semantics.elements, spec.syntax.vocabulary
    tags = torch.tensor(toy.environment.interpreter.tag([truth], elements)[0]) * 2.0 - 1
    trigrams = Trigrams(spec.syntax)
    population = Population(oracle, table.prior, trigrams, spec.encode(elements), tags)
    population.add(map(vocabulary.encode, parents))
    assert vocabulary.decode(population.breed()[0]) == truth


def test_the_general_parts_learn_and_answer_alike_once_saved(tmp_path, toy):
    options = {"solver.effort": 0.12, "solver.evaluator": "general"}
    run = elframe.run(env="toy", games=20, options=options, save=tmp_path / "model")
    assert run.record.fit["interpreter"].choices == {"evaluator": "general"}
    assert run.metrics["r_acc"] >= 0.8
    again = elframe.run(load=tmp_path / "model", games=20)
    assert again.games == run.games

    board = toy.benchmark.games[0].board
    solver = elframe.load(tmp_path / "model").solver
    for shown in (board[:0], board[board.tags]):
        [answer] = solver.solve([elframe.Game(shown, board.elements)])
        assert answer.hits == len(shown)

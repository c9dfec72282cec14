"""Work is counted in operations and bytes, which unlike seconds are the same on a busy machine."""

import tracemalloc

import numpy as np
import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode

from elframe import Elements, ElframeError, Observations, Phenomenon, TrainingSet
from elframe_solvers.data import elements
from elframe_solvers.empiricists.taggers import build_tagger
from elframe_solvers.generator import prior
from elframe_solvers.generator.evolution import Trigrams
from elframe_solvers.generator.learned import LearnedGenerator
from elframe_solvers.induction.sampler import SentenceSampler
from elframe_solvers.induction.syntax import Syntax
from elframe_solvers.interpreter.evaluators import counter
from elframe_solvers.interpreter.specs import build_network
from elframe_solvers.networks import places


def training_set(words=8, tokens=8, places=4, length=4):
    """Every word and every token occurs."""
    count = max(8, -(-tokens // places))
    codes = np.arange(count * places).reshape(count, places) % tokens
    alphabet = tuple((f"t{token}",) for token in range(tokens))
    seen = Observations(Elements(alphabet, codes), np.arange(count) % 2 == 0)
    names = [f"w{word}" for word in range(words)]
    texts = [" ".join(names[start : start + length]) for start in range(0, words, length)]
    return TrainingSet(tuple(Phenomenon(text, seen) for text in texts))


class Work(TorchDispatchMode):
    """Counts the numbers that operations put out, and the multiplications of dense products."""

    written = products = 0

    def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
        result = operation(*args, **kwargs or {})
        if isinstance(result, torch.Tensor) and not result.is_sparse:
            self.written += result.numel()
            if operation.__name__.partition(".")[0].endswith("mm") and not args[-2].is_sparse:
                self.products += result.numel() * args[-2].shape[-1]
        return result


def outputs(context):
    """Of both evaluators and a tagger, on two rules, and then their gradients."""
    torch.manual_seed(0)
    spec, dataset, rules = context.spec, context.dataset, torch.arange(2)
    boards, _ = dataset.draw_boards(rules)
    found = []
    for kind in ("counter", "matcher"):
        network = build_network(spec, kind).eval()
        found.append((network, network(network.parse(spec.syntax.sentences[:2]), boards.elements)))
    tagger = build_tagger(spec, "weighing", conscious=True).eval()
    found.append((tagger, tagger(boards, boards.elements)[0]))
    for _, logits in found:
        logits.sum().backward()
    gradients = [p.grad for network, _ in found for p in network.parameters() if p.grad is not None]
    return [logits.detach() for _, logits in found] + gradients


@pytest.mark.parametrize(("name", "size"), [("words", 20_000), ("tokens", 5000), ("places", 256)])
def test_the_work_of_a_step_grows_linearly(make_context, name, size):
    def work(size):
        context = make_context(training_set(**{name: size}))
        with Work() as counted:
            outputs(context)
        return np.array([counted.written, counted.products])

    assert (work(size) < 4.1 * work(size // 4)).all()


@pytest.mark.parametrize("ordered", [True, False])
def test_the_routes_for_large_sizes_give_the_same_numbers(toy, make_context, monkeypatch, ordered):
    training = TrainingSet(toy.training.phenomena, ordered)
    expected = outputs(make_context(training))
    monkeypatch.setattr(counter, "_FEW_WORDS", 0)
    monkeypatch.setattr(elements, "_FEW_TOKENS", 0)
    monkeypatch.setattr(places, "_FEW_PLACES", 0)
    for found, wanted in zip(outputs(make_context(training)), expected, strict=True):
        assert (found - wanted).norm() <= 1e-3 * wanted.norm() + 1e-4


def test_induction_takes_little_memory_and_still_tells_kinds_of_word_apart():
    pairs = np.random.RandomState(0).randint(10_000, size=(20_000, 2))
    texts = [f"the noun{noun} can verb{verb}" for noun, verb in pairs]
    tracemalloc.start()
    syntax = Syntax.induce(texts)
    SentenceSampler(syntax)
    Trigrams(syntax)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 200e6  # One table of all pairs of words has 2.4 GB.
    words = syntax.vocabulary.words
    kinds = {
        (word.rstrip("0123456789"), name)
        for word, name in zip(words, syntax.classes[2:], strict=True)
    }
    assert len({name for _, name in kinds}) == len(kinds)
    assert len(kinds) < 10


def test_the_prior_scores_a_few_sentences_at_a_time(spec, monkeypatch):
    model, sentences = prior.LanguageModel(spec).eval(), spec.syntax.sentences[:20]
    expected = model.log_prior(sentences)
    monkeypatch.setattr(prior, "_SCORED", 1000)
    assert torch.allclose(model.log_prior(sentences), expected)
    assert model.log_prior([]).shape == (0,)


@pytest.mark.parametrize("preset", ["fast", "paper"])
@pytest.mark.parametrize(
    ("sizes", "cause"),
    [
        ({"words": 50_001, "length": 20}, "50,001 different words.*up to 50,000"),
        ({"tokens": 20_001}, "20,001 different tokens.*up to 20,000"),
        ({"places": 257}, "257 places.*up to 256"),
        ({"words": 4000, "length": 400}, r"a word and a position \(4,000 × 400\)"),
        ({"tokens": 10_000, "places": 200}, r"a token and a place \(10,000 × 200\)"),
    ],
)
def test_a_size_past_a_limit_is_refused_at_once(make_setup, trainings, preset, sizes, cause):
    with pytest.raises(ElframeError, match=cause):
        LearnedGenerator(make_setup(preset=preset)).fit(training_set(**sizes))
    assert not trainings


def test_the_papers_networks_take_many_tokens_too(make_context, monkeypatch):
    def logits():
        torch.manual_seed(0)
        context = make_context(preset="paper")
        boards, _ = context.dataset.draw_boards(torch.arange(1))
        return build_tagger(context.spec, "transformer", False).eval()(boards, boards.elements)[0]

    expected = logits()
    monkeypatch.setattr(elements, "_FEW_TOKENS", 0)
    (found := logits()).sum().backward()
    assert torch.allclose(found, expected, atol=1e-4)

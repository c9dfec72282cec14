"""General dreams: sentences from the prior, tagged by the learned interpreter on one pool."""

from collections.abc import Callable
from functools import partial

import numpy as np
import torch
import torch.nn.functional as F
from numpy.typing import NDArray
from torch import Tensor, nn

from elframe.arrays import Bits
from elframe.jsonl import Record

from ..data.elements import EncodedElements
from ..data.tokenizer import pad
from ..induction.clauses import Sentence
from ..interpreter.network import InterpreterNetwork
from ..interpreter.trie import suffix_trie
from ..networks.spec import ModelSpec
from ..plugin import Options
from ..training.context import TrainingContext
from ..training.objective import Job
from .dreams import draw_pool
from .prior import LanguageModel, PriorObjective

_WORK = 600_000_000  # Trie nodes × elements × places that are tagged.
_MOST_DREAMS = 400_000
_FIRST_DRAWS, _GROWTH, _MOST_DRAWS = 20_000, 3, 20_000_000
_GAIN = 1.15  # Dreaming ends once a round multiplies the meanings by less.
_POOL, _LARGEST_POOL, _CANDIDATES = 160, 640, 1024
_LANDMARKS, _SHORT, _ALIKE = 256, 1200, 0.85


class DreamTable(nn.Module):
    """The prior, and one sentence for each meaning that it gave, the likeliest first."""

    sentences: Tensor
    log_priors: Tensor
    """Of the meanings, in all their wordings."""
    tags: Tensor
    """`[dreams, pool / 8]`, packed."""
    landmarks: Tensor
    """`[landmarks, words]`: short, unlike sentences, by whose tags elements are compared."""
    landmark_chances: Tensor
    """`[landmarks, pool]`."""

    def __init__(self, spec: ModelSpec, shapes: Record) -> None:
        super().__init__()
        self.prior = LanguageModel(spec)
        for name, shape in shapes.items():
            kind = {"sentences": torch.int32, "landmarks": torch.int32, "tags": torch.uint8}
            self.register_buffer(name, torch.zeros(shape, dtype=kind.get(name, torch.float)))


def dream_table(
    context: TrainingContext[Options], interpreter: InterpreterNetwork
) -> tuple[DreamTable, Record]:
    """The table, from the cache if it is there, with the settings that build an empty one."""
    objective = partial(PriorObjective, context.dataset, context.options.effort)
    prior = context.train(Job("prior", partial(LanguageModel, context.spec), objective))
    tensors = context.keep("dreams", partial(_dream, context, prior, interpreter))
    settings = {"shapes": {name: list(tensor.shape) for name, tensor in tensors.items()}}
    with context.seeded("dreams"):
        table = DreamTable(context.spec, **settings)
    table.prior = prior
    table.load_state_dict(tensors, strict=False)
    return table.to(context.spec.device), settings


@torch.no_grad()
def _dream(
    context: TrainingContext[Options], prior: LanguageModel, interpreter: InterpreterNetwork
) -> dict[str, Tensor]:
    known = list(dict.fromkeys(context.spec.syntax.sentences))
    chances = dict(zip(known, prior.log_prior(known).exp().tolist(), strict=True))
    chances |= prior.sample(_FIRST_DRAWS)
    short = sorted(chances, key=lambda sentence: (len(sentence), -chances[sentence]))[:_SHORT]
    candidates = draw_pool(context, _CANDIDATES)
    readings = interpreter.answer(short, candidates).nan_to_num(0.5)
    order, rows = _telling_elements(readings > 0.5), _unlike_sentences(readings)
    # The work goes to more dreams first. What a small language leaves goes to a larger pool.
    pool, tag = candidates.at(order[:_POOL]), partial(_tag, context, interpreter)
    work = context.options.effort * _WORK / interpreter.expense
    nodes = int(work / max(1, int((pool.codes > 0).sum())))
    chances, tags, spent = _explore(context, prior, partial(tag, pool), chances, nodes)
    columns = order[: max(_POOL, _POOL * nodes // spent // 8 * 8)]
    if len(columns) > _POOL:
        tags = np.hstack([tags, tag(candidates.at(columns[_POOL:]), list(chances))])

    priors = np.array(list(chances.values()))
    likeliest = np.argsort(-priors, kind="stable")
    _, first, meaning = np.unique(_keys(tags[likeliest]), return_index=True, return_inverse=True)
    masses = np.bincount(meaning, priors[likeliest]).clip(min=1e-30)
    kept, sentences = likeliest[first[np.argsort(-masses, kind="stable")]], list(chances)
    return {
        "sentences": pad([sentences[row] for row in kept]).int(),
        "log_priors": torch.from_numpy(-np.sort(-masses)).log().float(),
        "tags": torch.from_numpy(tags[kept]),
        "landmarks": pad([short[row] for row in rows]).int(),
        "landmark_chances": readings[rows][:, columns],
    }


def _explore(
    context: TrainingContext[Options],
    prior: LanguageModel,
    tag: Callable[[list[Sentence]], Bits],
    drawn: dict[Sentence, float],
    nodes: int,
) -> tuple[dict[Sentence, float], Bits, int]:
    """Draws ever more, until little is new or so many trie nodes are tagged.

    Returns the sentences with their priors, their tags, and the nodes that they took.
    """
    seen, draws, spent, meanings, tags = dict[Sentence, float](), _FIRST_DRAWS, 0, 0, []
    while True:
        new = filter(context.spec.syntax.segmenter.balanced, drawn.keys() - seen.keys())
        fresh = sorted(new, key=lambda s: (-drawn[s], s))[: _MOST_DREAMS - len(seen)]
        if fresh:
            fresh, cost = _affordable(fresh, nodes - spent)
            seen, spent = seen | {sentence: drawn[sentence] for sentence in fresh}, spent + cost
            tags.append(tag(fresh))
        known, meanings = meanings, len(np.unique(_keys(np.vstack(tags))))
        if meanings < _GAIN * known or spent > 0.9 * nodes or draws > _MOST_DRAWS:
            return seen, np.vstack(tags), spent
        drawn = prior.sample(draws := _GROWTH * draws)


def _keys(tags: Bits) -> NDArray[np.void]:
    return np.ascontiguousarray(tags).view(np.dtype((np.void, tags.shape[1])))[:, 0]


def _affordable(sentences: list[Sentence], nodes: int) -> tuple[list[Sentence], int]:
    """About as many of the first as fit in so many nodes, sorted by their endings; their nodes."""
    cost = sum(len(level.words) for level in suffix_trie(pad([s[::-1] for s in sentences])))
    kept = sentences[: max(_SHORT, len(sentences) * nodes // cost)]
    return sorted(kept, key=lambda sentence: sentence[::-1]), cost * len(kept) // len(sentences)


def _tag(
    context: TrainingContext[Options],
    interpreter: InterpreterNetwork,
    pool: EncodedElements,
    sentences: list[Sentence],
) -> Bits:
    rows = []
    with context.progress.task("Dreaming", len(sentences)) as advance:
        for chances in interpreter.chances(sentences, pool):
            rows.append(np.packbits((chances > 0.5).cpu().numpy(), axis=1))
            advance(len(chances))
    return np.vstack(rows)


def _telling_elements(tags: Tensor) -> Tensor:
    """Columns, in an order in which even a sentence with a rare tag soon has examples of it."""
    rare = (tags ^ (tags.float().mean(dim=1, keepdim=True) > 0.5)).float()
    shown, chosen = torch.zeros_like(rare[:, 0]), list[int]()
    for _ in range(min(_LARGEST_POOL, tags.shape[1])):
        gains = (1 + shown).pow(-1.5) @ rare
        gains[chosen] = -1
        chosen.append(int(gains.argmax()))
        shown += rare[:, chosen[-1]]
    return torch.tensor(chosen, device=tags.device)


def _unlike_sentences(chances: Tensor) -> list[int]:
    """The first rows that are like no earlier one, nor like its negation."""
    centred = F.normalize(chances.round() - chances.round().mean(dim=1, keepdim=True))
    alike = ((centred @ centred.T).abs() > _ALIKE).cpu()
    covered, chosen = ~alike.diagonal().clone(), list[int]()
    for row in range(len(alike)):
        if not covered[row] and len(chosen) < _LANDMARKS:
            chosen.append(row)
            covered |= alike[row]
    return chosen or [0]

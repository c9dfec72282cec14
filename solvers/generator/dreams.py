"""Dreams for a language of clauses: made-up explanations, tagged by the learned interpreter."""

from collections import Counter, defaultdict
from itertools import count

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from elframe.hashing import stream

from ..data.boards import BOARD
from ..data.elements import EncodedElements
from ..induction.clauses import Sentence
from ..induction.sampler import SentenceSampler
from ..interpreter.network import InterpreterNetwork
from ..plugin import Options
from ..training.context import TrainingContext

_DRAWS = 200_000
_WORK, _MAX_WORK = 90_000_000, 360_000_000  # Clauses × elements × places that are tagged.
_TAGS = 160_000_000
_MIN_POOL, _MAX_POOL = 512, 4096
_SHARED = 384
_EXAMPLES = 4


class Dreams:
    """Sentences with their weights, and their `[sentences, pool]` tags as 0 and 1."""

    def __init__(
        self,
        sentences: list[Sentence],
        weights: list[float],
        pool: EncodedElements,
        tags: NDArray[np.uint8],
    ) -> None:
        device = pool.codes.device
        self.sentences, self.pool, self.tags = sentences, pool, torch.from_numpy(tags).to(device)
        self._weights = torch.tensor(weights, device=device)
        shares = torch.tensor(tags.mean(axis=1), dtype=torch.float, device=device)
        self._rarity = shares.minimum(1 - shares)
        rarer = (self.tags ^ (shares > 0.5)[:, None]).split(1024)
        self._examples = torch.cat([r.topk(min(_EXAMPLES, r.shape[1])).indices for r in rarer])

    def choose(self, size: int) -> Tensor:
        """Random dreams, the likelier ones more often."""
        return torch.multinomial(self._weights, size, replacement=True)

    def draw_boards(self, dreams: Tensor) -> tuple[Tensor, Tensor]:
        """Rows of the pool that these dreams' boards share, and tags over them as in `Boards`."""
        device = dreams.device
        # The dreams in which one tag is rarest bring their own examples of it.
        rarest = dreams[self._rarity[dreams].argsort(stable=True)[: len(dreams) // 10]]
        common = torch.randperm(len(self.pool.codes), device=device)[:_SHARED]
        rows = torch.cat([self._examples[rarest].flatten(), common]).unique()
        tags = self.tags[dreams].gather(1, rows.expand(len(dreams), -1)).float()

        # Most boards are full, but a user's may be small. Their tags are more even than nature's.
        size, evenness = torch.rand(2, len(dreams), 1, device=device)
        size = (2 + 3 * BOARD * size).clamp(max=BOARD)
        true = tags.sum(dim=1, keepdim=True)
        share = true / len(rows) + (0.5 - true / len(rows)) * (0.2 + 0.7 * evenness)
        of_false, of_true = (1 - share) / (len(rows) - true).clamp(min=1), share / true.clamp(min=1)
        shown = torch.rand_like(tags) < torch.lerp(size * of_false, size * of_true, tags)
        return rows, shown * (2 * tags - 1)


@torch.no_grad()
def dream(
    context: TrainingContext[Options], sampler: SentenceSampler, interpreter: InterpreterNetwork
) -> Dreams:
    """One sentence for each meaning that is made up, tagged on a pool of training elements."""
    drawn, size = _draw_sentences(context, sampler)
    pool = draw_pool(context, size)
    meanings: dict[bytes, list[Sentence]] = defaultdict(list)
    with context.progress.task("Dreaming", len(drawn)) as advance:
        chunks = interpreter.chances(list(drawn), pool)
        rows = (row for chunk in chunks for row in np.packbits((chunk > 0.5).cpu().numpy(), 1))
        for sentence, row in zip(drawn, rows, strict=True):
            meanings[row.tobytes()].append(sentence)
            advance(1)
    packed = np.frombuffer(b"".join(meanings), dtype=np.uint8).reshape(len(meanings), -1)
    # A meaning with countless wordings is no likelier for it than one with two.
    counts = [[drawn[sentence] for sentence in wordings] for wordings in meanings.values()]
    weights = [float(min(sum(times), 2 * max(times))) for times in counts]
    # With one wording to a meaning, the generator wastes no conjecture on saying it again.
    sentences = [wordings[0] for wordings in meanings.values()]
    return Dreams(sentences, weights, pool, np.unpackbits(packed, axis=1, count=len(pool.codes)))


def _draw_sentences(
    context: TrainingContext[Options], sampler: SentenceSampler
) -> tuple[Counter[Sentence], int]:
    """Sentences with their counts, best wording first, and the size of pool that they afford."""
    syntax, places = context.spec.syntax, context.spec.alphabet.places
    effort = min(1, context.options.effort)
    for halvings in count():
        random = stream(context.seed, "dreams")
        drawn = sampler.sample(int(_DRAWS * effort) >> halvings, random)
        cuts = {sentence: syntax.segmenter.cut(sentence)[1] for sentence in drawn}
        work = len({c for clauses in cuts.values() for c in clauses}) * places
        # The pool cannot shrink without end, so long elements get fewer dreams.
        if work * _MIN_POOL <= _MAX_WORK or _DRAWS >> halvings < len(syntax.sentences):
            break
    size = effort * min(_WORK / work, _TAGS / len(drawn))
    # Clauses that training showed are surely well formed and well read.
    seen = set(syntax.clauses)
    order = sorted(drawn, key=lambda s: (not seen.issuperset(cuts[s]), len(s), s))
    return Counter({s: drawn[s] for s in order}), int(min(max(size, _MIN_POOL), _MAX_POOL))


def draw_pool(context: TrainingContext[Options], size: int) -> EncodedElements:
    """Different training elements. Drawing both tags evenly favours those that are rare cases."""
    dataset = context.dataset
    with context.seeded("pool"):
        rows = dataset.draw(dataset.draw_rules(2 * size), 1, evenness=1.0)[:, 0]
        codes = dataset.elements.codes[rows].unique(dim=0)
        return EncodedElements(codes[torch.randperm(len(codes))[:size]], dataset.elements.symbols)

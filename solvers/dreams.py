"""Dreams: made-up explanations, with the tags that the learned interpreter gives them."""

import numpy as np
import torch
from torch import Tensor

from elframe.hashing import stream

from .boards import BOARD, Boards
from .interpreter import LearnedInterpreter
from .invention import Inventor
from .study import Study
from .vocabulary import Things, pad

_WORK = 90_000_000  # Clauses × elements × places that the interpreter tags in all.
_MIN_POOL, _MAX_POOL = 512, 4096
_SHARED = 384
_EXAMPLES = 4


class Dreams:
    """One sentence for each meaning that was made up, tagged on a pool of training elements."""

    def __init__(self, study: Study, inventor: Inventor, interpreter: LearnedInterpreter) -> None:
        sentences = inventor.invent(stream(study.setup.seed, "dreams"))
        clauses = {c for sentence in sentences for c in study.syntax.cutter.cut(sentence)[1]}
        size = _WORK // (len(clauses) * study.alphabet.places)
        self._pool = _draw_pool(study, min(max(size, _MIN_POOL), _MAX_POOL))

        # With one wording to a meaning, the generator wastes no conjecture on saying it again.
        sentences.sort(key=lambda sentence: (len(sentence), sentence))
        meanings: dict[bytes, int] = {}
        with study.setup.progress.task("Dreaming", len(sentences)) as advance:
            chunks = interpreter.chances(sentences, self._pool)
            rows = (row for chunk in chunks for row in np.packbits((chunk > 0.5).cpu().numpy(), 1))
            for index, row in enumerate(rows):
                meanings.setdefault(row.tobytes(), index)
            advance(len(sentences))
        packed = np.frombuffer(b"".join(meanings), dtype=np.uint8).reshape(len(meanings), -1)
        tags = np.unpackbits(packed, axis=1, count=len(self._pool.codes))
        self._tags = torch.from_numpy(tags).to(study.device)
        self._sentences = pad([sentences[i] for i in meanings.values()], spare=1).to(study.device)

        shares = torch.from_numpy(tags.mean(axis=1)).to(study.device)
        self._rarity = shares.minimum(1 - shares)
        rarer = self._tags ^ (shares > 0.5)[:, None]
        self._examples = torch.cat([part.topk(min(_EXAMPLES, len(part.T))).indices for part in rarer.split(1024)])

    def draw(self, count: int) -> tuple[Tensor, Boards]:
        """Sentences and their boards. The boards share elements, which are then encoded once."""
        device, pool = self._tags.device, self._tags.shape[1]
        dreams = torch.randint(len(self._tags), (count,), device=device)
        # The dreams whose one tag is rarest bring their own examples of it.
        rarest = dreams[self._rarity[dreams].argsort()[: count // 10]]
        common = torch.randperm(pool, device=device)[: _SHARED - rarest.numel() * _EXAMPLES // 2]
        columns = torch.cat([self._examples[rarest].flatten(), common]).unique()
        tags = self._tags[dreams].gather(1, columns.expand(count, -1)).bool()

        # Most boards are full, but a user's may be small. The tags are more even than in nature.
        size, evenness = torch.rand(2, count, 1, device=device)
        size = (2 + 3 * BOARD * size).clamp(max=BOARD)
        true = tags.sum(dim=1, keepdim=True)
        share = torch.lerp(true / len(columns), torch.tensor(0.5, device=device), 0.2 + 0.7 * evenness)
        chances = torch.where(tags, size * share / true, size * (1 - share) / (len(columns) - true))
        shown = torch.rand(tags.shape, device=device) < chances
        boards = Boards(self._pool.at(columns[None]), shown * (tags * 2.0 - 1))
        return self._sentences[dreams], boards


def _draw_pool(study: Study, size: int) -> Things:
    """Different training elements. Drawing both tags evenly favours those that are rare cases."""
    rules = torch.randint(len(study.syntax.sentences), (2 * size,), device=study.device)
    codes = study.things.codes[study.draw(rules, 1, evenness=1.0)[:, 0]].unique(dim=0)
    return Things(codes[torch.randperm(len(codes))[:size]], study.things.symbols)

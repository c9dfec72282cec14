"""What a run says of its data before it starts."""

from collections import defaultdict
from collections.abc import Iterator
from unicodedata import normalize

from elframe.records import Benchmark, TrainingSet

from .training_summary import TrainingSummary


def describe_data(summary: TrainingSummary, benchmark: Benchmark) -> str:
    """The size of the data, in a sentence."""
    return (
        f"Training: {len(summary.explanations):,} rules of {len(summary.words):,} words, and "
        f"{summary.observations:,} observations ({summary.true / summary.observations:.0%} true) "
        f"of up to {summary.sample.places:,} places and {len(summary.sample.alphabet):,} symbols. "
        f"Games: {len(benchmark.games):,}."
    )


def oddities(summary: TrainingSummary, benchmark: Benchmark) -> list[str]:
    """What is allowed in a user's data, yet may well not be meant."""
    unseen = _count_unseen(summary, benchmark)
    return [*unseen, *_slips(summary), *_contradictions(benchmark.training)]


def _slips(summary: TrainingSummary) -> Iterator[str]:
    spellings: dict[str, list[str]] = defaultdict(list)
    for word in sorted(summary.words):
        spellings[normalize("NFKC", word).casefold().rstrip(".,;") or word].append(word)
    # Single letters, such as a and A, usually do differ.
    if alike := [words for stem, words in spellings.items() if len(words) > 1 and len(stem) > 1]:
        yield f"Words that look alike count as different, such as {' and '.join(alike[0])}."
    # If all are, the folder is refused. One with a space in it must not hide the rest.
    single = sum(" " not in explanation for explanation in summary.explanations)
    if 2 * single > len(summary.explanations):
        yield (
            f"{single:,} of {len(summary.explanations):,} explanations are a single token. Put "
            "spaces between tokens, or write each explanation as a list of them."
        )
    if any(symbol[0].isspace() for symbol in summary.sample.alphabet):
        yield (
            "White space counts as a token in elements, since a string has one to each character. "
            'Write longer tokens in a list, as in ["12", "7"].'
        )


def _count_unseen(summary: TrainingSummary, benchmark: Benchmark) -> list[str]:
    symbols, words = set(summary.sample.alphabet), summary.words
    strange_elements = strange_rules = 0
    for game in benchmark.games:
        batches = game.board.elements, game.queries
        strange_elements += any(not symbols.issuperset(b.canonical().alphabet) for b in batches)
        if solution := benchmark.key.get(game.id):
            strange_rules += not words.issuperset((solution.explanation or "").split())
    counts = {"elements": strange_elements, "true explanation": strange_rules}
    return [
        f"Games with tokens unseen in training in their {where}: {count:,}."
        for where, count in counts.items()
        if count
    ]


def _contradictions(training: TrainingSet) -> list[str]:
    noisy = []
    for phenomenon in training.phenomena:
        seen = phenomenon.observations
        keys, tags = seen.elements.keys(training.ordered), seen.tags
        if not set(keys[tags].tolist()).isdisjoint(keys[~tags].tolist()):
            noisy.append(phenomenon.explanation)
    if not noisy:
        return []
    return [f"Training rules that give an element both tags: {len(noisy):,}, such as {noisy[0]!r}."]

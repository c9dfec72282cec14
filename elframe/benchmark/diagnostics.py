"""What a run says of its data before it starts."""

from collections import defaultdict
from collections.abc import Iterator
from unicodedata import normalize

from elframe.records import Benchmark, TrainingSet

from .training_summary import Outline


def describe_data(outline: Outline, benchmark: Benchmark) -> str:
    """The size of the data, in a sentence."""
    return (
        f"Training: {len(outline.explanations):,} rules of {len(outline.words):,} words, and "
        f"{outline.observations:,} observations ({outline.true / outline.observations:.0%} true) "
        f"of up to {outline.sample.places:,} places and {len(outline.sample.alphabet):,} symbols. "
        f"Games: {len(benchmark.games):,}."
    )


def oddities(outline: Outline, benchmark: Benchmark) -> list[str]:
    """What is allowed in a user's data, yet may well not be meant."""
    unseen = _count_unseen(outline, benchmark)
    return [*unseen, *_slips(outline), *_contradictions(benchmark.training)]


def _slips(outline: Outline) -> Iterator[str]:
    spellings: dict[str, list[str]] = defaultdict(list)
    for word in sorted(outline.words):
        spellings[normalize("NFKC", word).casefold().rstrip(".,;") or word].append(word)
    # Single letters, such as a and A, usually do differ.
    if alike := [words for stem, words in spellings.items() if len(words) > 1 and len(stem) > 1]:
        yield f"Words that look alike count as different, such as {' and '.join(alike[0])}."
    # If all are, the folder is refused. One with a space in it must not hide the rest.
    single = sum(" " not in explanation for explanation in outline.explanations)
    if 2 * single > len(outline.explanations):
        yield (
            f"{single:,} of {len(outline.explanations):,} explanations are a single token. Put "
            "spaces between tokens, or write each explanation as a list of them."
        )
    if any(symbol[0].isspace() for symbol in outline.sample.alphabet):
        yield (
            "White space counts as a token in elements, since a string has one to each character. "
            'Write longer tokens in a list, as in ["12", "7"].'
        )


def _count_unseen(outline: Outline, benchmark: Benchmark) -> list[str]:
    symbols, words = set(outline.sample.alphabet), outline.words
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

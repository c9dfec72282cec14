"""The largest training sets that the networks take."""

from elframe import ElframeError, TrainingSet

from .elements import MAX_PLACES, Alphabet

MAX_WORDS, MAX_TOKENS = 50_000, 20_000
# Networks have a vector for each word at each position, and the paper's for each token too.
MAX_PLACED = 1_500_000


def check_limits(training: TrainingSet, alphabet: Alphabet) -> None:
    """Refuses at once what would run out of memory after long work."""
    words, tokens, places = len(training.words), len(alphabet.tokens), alphabet.places
    longest = max(len(text.split()) for text in training.explanations)
    limits = {
        "different words in its explanations": (words, MAX_WORDS),
        "different tokens in its elements": (tokens, MAX_TOKENS),
        "places in an element": (places, MAX_PLACES),
        f"pairs of a word and a position ({words:,} × {longest:,})": (words * longest, MAX_PLACED),
        f"pairs of a token and a place ({tokens:,} × {places:,})": (tokens * places, MAX_PLACED),
    }
    for name, (count, most) in limits.items():
        if count > most:
            raise ElframeError(
                f"The training set has {count:,} {name}, and the networks take up to {most:,}."
            )

"""Tables that pdflatex sets with no package, within the text of a plain article."""

import unicodedata
from collections.abc import Iterator, Sequence
from math import ceil

from .sheets import Sheet
from .text import fold, printable

# In ems and lines of \footnotesize, for a text block of 345 by 550 points.
_PAGE_WIDTH, _PAGE_LINES = 40.5, 45
_GAP = 0.7
_WIDEST, _NARROWEST = 24, 7

_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi o pi rho varsigma "
    "sigma tau upsilon phi chi psi omega"
)
_CAPITALS = "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
_SIGNS = "times pm cdot le ge ne approx infty to leftarrow forall exists neg wedge vee in"
_MATHS = {
    sign: f"$\\{name}$"
    for signs, names in (
        ("αβγδεζηθικλμνξοπρςστυφχψω", _GREEK),
        ("ΓΔΘΛΞΠΣΥΦΨΩ", _CAPITALS),
        ("×±·≤≥≠≈∞→←∀∃¬∧∨∈", _SIGNS),
    )
    for sign, name in zip(signs, names.split(), strict=True)
}
_SPELLINGS = (
    _MATHS
    | dict(zip("οΑΒΕΖΗΙΚΜΝΟΡΤΧ", "oABEZHIKMNOPTX", strict=True))
    | {sign: "\\" + sign for sign in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\texttt{\char34}"}
    | {"`": "{`}", "–": "--", "—": "---", "−": "$-$", "‘": "`", "’": "'", "“": "``", "”": "''"}
    | {"ß": r"\ss{}", "æ": r"\ae{}", "œ": r"\oe{}", "ø": r"\o{}", "ł": r"\l{}", "ı": r"\i{}"}
    | {"Æ": r"\AE{}", "Œ": r"\OE{}", "Ø": r"\O{}", "Ł": r"\L{}", "²": "$^2$", "³": "$^3$"}
)
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)


def escape(text: str) -> str:
    return "".join(map(_spelt, _letters(text)))


def tabulars(sheet: Sheet) -> Iterator[str]:
    """The sheet in as few tables as fit the page, with no more wrapping than that takes."""
    columns = list(zip(sheet.header, *sheet.rows, strict=True))
    natural = [max(map(_width, column)) for column in columns]

    def parts(limit: float) -> list[list[int]]:
        return fold([min(width, limit) + _GAP for width in natural], sheet.keys, _PAGE_WIDTH)

    limit = min(range(_WIDEST, _NARROWEST - 1, -1), key=lambda limit: len(parts(limit)))
    for part in parts(limit):
        header, *rows = zip(*(columns[index] for index in part), strict=True)
        for page in _pages(rows, limit):
            yield _tabular(header, page, limit)


def _pages(rows: Sequence[Sequence[str]], limit: float) -> Iterator[Sequence[Sequence[str]]]:
    """A tabular cannot go on to the next page."""
    # Wrapping can leave nearly half of each line empty.
    lines = max(1 if w <= limit else ceil(2 * w / limit) for row in rows for w in map(_width, row))
    step = max(1, _PAGE_LINES // lines)
    return (rows[start : start + step] for start in range(0, len(rows), step))


def _tabular(header: Sequence[str], rows: Sequence[Sequence[str]], limit: float) -> str:
    def line(cells: Sequence[str]) -> str:
        # After the end of a row, LaTeX would take a bracket or a star for an argument.
        return "{}" + " & ".join(_cell(text, limit) for text in cells) + r" \\"

    return "\n".join(
        [
            rf"{{\footnotesize\setlength{{\tabcolsep}}{{{_GAP / 2}em}}\noindent",
            rf"\begin{{tabular}}{{{'l' * len(header)}}}",
            *(r"\hline", line(header), r"\hline", *map(line, rows), r"\hline"),
            r"\end{tabular}\par\medskip}",
            "",
        ]
    )


def _cell(text: str, limit: float) -> str:
    if _width(text) <= limit:
        return escape(text)
    words = (r"\allowbreak{}".join(map(escape, _pieces(word, limit))) for word in text.split(" "))
    return rf"\parbox[t]{{{limit}em}}{{\raggedright {' '.join(words)}\strut}}"


def _pieces(word: str, limit: float) -> list[str]:
    """A word in parts that each fit a line. A long one is cut at its punctuation, if it can be."""
    if _width(word) <= limit:
        return [word]
    pieces = [""]
    for letter in _letters(word):
        if pieces[-1].endswith(tuple(":,=/_")) or _width(pieces[-1] + letter) > limit:
            pieces.append("")
        pieces[-1] += letter
    return pieces


def _letters(text: str) -> str:
    return unicodedata.normalize("NFC", printable(text))


def _spelt(letter: str) -> str:
    """What the standard fonts lack is named by its code, so that no two labels read alike."""
    if letter in _SPELLINGS or letter.isascii():
        return _SPELLINGS.get(letter, letter)
    match list(unicodedata.normalize("NFKD", letter)):
        case [base] if base in _MATHS:
            return _MATHS[base]
        case [base, accent] if base.isascii() and base.isalpha() and accent in _ACCENTS:
            return f"\\{_ACCENTS[accent]}{{{base}}}"
    return f"[U+{ord(letter):04X}]"


def _width(text: str) -> float:
    """No less than the text's width in Computer Modern, in ems."""
    return sum(map(_letter_width, _letters(text)))


def _letter_width(letter: str) -> float:
    if not letter.isascii():
        spelt = _spelt(letter)
        return _width(spelt) if spelt.startswith("[U+") else 1.05
    for letters, width in (
        ("[]il", 0.28),
        (" ,-fj", 0.34),
        (".:()rst", 0.4),
        ("0123456789acegz_/", 0.5),
        ("bdhknopquvxy", 0.59),
        ("MWm%", 1.05),
    ):
        if letter in letters:
            return width
    return 0.8

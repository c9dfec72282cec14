"""Draws a game of a stored run for the README: the first whose rule has a relation.

python benchmarks/picture.py RUN docs/images/game.png
"""

import sys

from matplotlib.figure import Figure

import elframe

GLYPH = 0.24
INKS = {"red": "#d62728", "blue": "#1f6fc4", None: "#999999"}


def main() -> None:
    run, image = elframe.find_run(sys.argv[1]), sys.argv[2]
    score, game = next(
        p for p in zip(run.scores, run.games, strict=True) if p[0].kind == "relational"
    )
    sides = [[glyphs for glyphs, tag in game["board"] if tag == side] for side in (True, False)]
    rows = -(-sum(map(len, sides)) // 5)
    columns = [[side[top : top + rows] for top in range(0, len(side), rows)] for side in sides]

    height = rows + 7.5
    axes = Figure(figsize=(7.6, height * 0.27)).add_axes((0, 0, 1, 1))
    axes.set_axis_off()
    left = 0.0
    for title, side in zip(("The rule holds", "It does not"), columns, strict=True):
        axes.text(left, 0, title, weight="bold", va="center")
        for column in side:
            for row, glyphs in enumerate(column, start=1):
                for place, (text, colour) in enumerate(glyphs):
                    x = left + GLYPH * (place + 0.5)
                    axes.text(
                        x, row + 0.2, text, color=INKS[colour], size=13, ha="center", va="center"
                    )
            left += GLYPH * 8
        left += GLYPH * 2
    axes.set(xlim=(-0.2, left - GLYPH * 3), ylim=(height - 0.8, -0.8))

    lines = [(game["found"], score.hits), *game["rivals"][:3]]
    axes.text(
        0, rows + 1.7, f"The best conjectures of {run.summary['label']}", weight="bold", va="center"
    )
    for row, (rule, hits) in enumerate(lines):
        ink = "#1a7f37" if hits == score.board else "#777777"
        text = f"{hits}/{score.board}  {rule}"
        axes.text(0, rows + 2.8 + row, text, color=ink, family="monospace", va="center")
    axes.text(0, rows + 7, f"The secret rule was: {game['truth']}", va="center")
    axes.figure.savefig(image, dpi=100, bbox_inches="tight")


if __name__ == "__main__":
    main()

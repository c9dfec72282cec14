"""Reading what users bring.

- `sources`: a folder's files, or Python values in their place.
- `folders`: those records as a training set, games and a key; `paper_format` is the authors' form.
- `board_csv`: one board, from a spreadsheet or a table.
- `parsing`: elements, explanations and tags as people write them.
- `replies`: an explanation within free text.
- `inferred_universe`: as much of a universe as training data shows.
- `consistency`: whether tags are those of their explanations. `repeats`: what games ask twice.
"""

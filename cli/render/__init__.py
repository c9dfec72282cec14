"""Results as people read them.

- `results`: one run. `diagnosis` has its failures and its training.
- `sheets`: a comparison as tables of plain text, which `formats` prints, `latex` typesets and the
  report shows beside its `charts`.
- `terminal`: tables and boards on a screen. `text` writes numbers, JSON and untrusted strings.
"""

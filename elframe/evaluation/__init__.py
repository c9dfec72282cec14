"""Scores, and the runs that keep them.

- `metrics`: what one answer scores.
- `intervals`: means over games and seeds; `margins` has the bounds that they rest on.
- `calibration`: how well probabilities match the truth.
- `record`: what is stored of a run; `runs` stores and finds them.
- `diagnosis`: a run's failures by cause.
- `comparison`: runs side by side.
"""

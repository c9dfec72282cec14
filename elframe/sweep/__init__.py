"""Many runs from one call.

- `api`: `compare`, which makes the missing runs and returns their table.
- `grid`: from what was asked for to each cell's configuration.
- `executor`: finding the cells that are stored, and running the others.
- `worker`: one cell in a process of its own; `dask` puts those on a cluster.
"""

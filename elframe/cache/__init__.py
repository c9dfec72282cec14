"""Keeping what takes long to make, and knowing when it is stale.

- `entries`: the cache itself, a folder for each thing that is made.
- `seals`: checksums, by which a damaged entry is noticed.
- `journal`: a file that finished work is added to.
- `code`: fingerprints of the code that decides a result.
- `reads`: the files that this code has read, as it read them.
- `upkeep`: what the cache holds, and pruning it.
"""

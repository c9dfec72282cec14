"""Keeping what takes long to make, and knowing when it is stale.

- `entries`: the cache itself, a folder for each thing that is made.
- `seals`: checksums, by which a damaged entry is noticed.
- `locks`: one process in an entry at a time.
- `journal`: a file that finished work is added to.
- `code`: fingerprints of the code that decides a result.
- `packages`, `scripts`: where that code lies, and what its text says.
- `reads`: the files that it has read, as it read them.
- `contents`: checksums of those files.
- `upkeep`: what the cache holds, and pruning it.
"""

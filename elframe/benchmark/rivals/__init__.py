"""The rivals of a rule that lie beyond the pool, where a language cannot be listed.

`search` gathers them from the `short_rules` of a grammar, and from a rule's near `edits`.
"""

"""Regex: ASCII strings, and the regular expressions that match them."""

"""Odeen: rows of coloured pieces, and rules that count them."""

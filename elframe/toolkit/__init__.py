"""What an environment is built from.

- `sequences`: a universe of rows of tokens.
- `grammar`: a language from a Lark grammar; `words` lists the words of its terminals, and
  `productions` builds its phrases and takes them apart.
- `exact`: the base of exact interpreters; `compositional` builds one from a function for each rule.
"""

"""The layers that interpreters, generators and empiricists are built from.

- `spec`: all that it takes to build a network.
- `devices`, `weights`: where a network runs, and its file.
- `places`, `features`: what is seen in one element.
- `relations`: learned relations between its places.
- `encoder`: from a board to a vector.
- `decoder`: from that vector to words, with beam search.
- `transformer`: the paper's encoders and decoders.
"""

"""Solvers, and parts of solvers, that learn an unknown language from explained phenomena.

Each line may import those below it.

- `generator/`: the learned conjecture generator.
- `interpreter/`, `empiricists/`: the learned interpreter, and the paper's baselines.
- `training/`: the training loop, its cache, and saved networks.
- `networks/`: the layers that those share.
- `data/`: training sets, boards and sentences as tensors.
- `induction/`: a language's syntax, from its sentences alone.
- `plugin`: the entry point, and the options. Neither it nor anything below imports torch.
- `recipes`, `sizes`: what each preset trains, and how large.
"""

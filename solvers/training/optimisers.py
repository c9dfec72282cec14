"""The optimisers: Muon for matrices, with which small networks learn fastest, and Adam."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

from .objective import Objective


def make_optimisers(objective: Objective) -> list[torch.optim.Optimizer]:
    """A table with three axes goes to Adam, unless its name says that it is `stacked` matrices."""
    schedule = objective.schedule
    trained = [parameter for parameter in objective.parameters() if parameter.requires_grad]
    if schedule.plain:
        return [torch.optim.Adam(trained, schedule.rate)]
    stacked = {p for name, p in objective.named_parameters() if "stacked" in name.split(".")}
    matrices = [p for p in trained if p in stacked or (p.ndim == 2 and min(p.shape) > 1)]
    others = [p for p in trained if all(p is not matrix for matrix in matrices)]
    return [
        Muon(matrices, schedule.rate, schedule.decay),
        torch.optim.AdamW(others, schedule.rate, (0.9, 0.98), weight_decay=0, fused=True),
    ]


class Muon(torch.optim.Optimizer):
    """Momentum with every singular value of a matrix's step set to about one.

    PyTorch's own works in bfloat16, which is slow on most processors.
    """

    def __init__(self, matrices: Iterable[Tensor], rate: float, decay: float) -> None:
        super().__init__(matrices, {"lr": rate, "weight_decay": decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for matrix in group["params"]:
                state = self.state[matrix]
                if not state:
                    state["momentum"] = torch.zeros_like(matrix)
                direction = matrix.grad.lerp(state["momentum"].lerp_(matrix.grad, 0.1), 0.9)
                # This scale makes a step as large as Adam's, so that the two share one rate.
                size = group["lr"] * 0.2 * max(matrix.shape[-2:]) ** 0.5
                matrix.mul_(1 - group["lr"] * group["weight_decay"])
                matrix.sub_(_orthogonalise(direction), alpha=size)


def _orthogonalise(matrix: Tensor) -> Tensor:
    """Four Newton–Schulz iterations, with the coefficients of Keller Jordan's Muon."""
    if matrix.shape[-2] > matrix.shape[-1]:
        return _orthogonalise(matrix.mT).mT
    add_product = torch.addmm if matrix.ndim == 2 else torch.baddbmm
    norm = matrix.norm() if matrix.ndim == 2 else matrix.norm(dim=(1, 2), keepdim=True)
    matrix = matrix / (norm + 1e-12)
    for _ in range(4):
        gram = matrix @ matrix.mT
        polynomial = add_product(gram, gram, gram, beta=-4.775, alpha=2.0315)
        matrix = add_product(matrix, polynomial, matrix, beta=3.4445)
    return matrix

"""Putting one question to a model, or getting one to put many to."""

from collections.abc import Sequence
from os import PathLike
from typing import Any, overload

from .boardfiles import Board
from .config import Config
from .errors import ElframeError
from .explaining import Explained
from .model import Model
from .progress import Progress


@overload
def tag(explanation: str, elements: str, **settings: Any) -> bool: ...
@overload
def tag(explanation: str, elements: Sequence[object], **settings: Any) -> list[bool]: ...
def tag(
    explanation: str,
    elements: Sequence[object],
    *,
    progress: Progress | None = None,
    **settings: object,
) -> bool | list[bool]:
    """Whether an explanation holds of each element, or of one. `settings` are those of `Config`.

    The interpreter is the exact one if there is an environment, unless a model is loaded.
    """
    exact = settings.get("env") is not None and settings.get("load") is None
    interpreter = settings.get("interpreter") or ("exact" if exact else "learned")
    config = Config.of(**settings | {"interpreter": interpreter})
    if config.interpreter != "learned" and settings.get("solver") is not None:
        raise ElframeError("--solver only applies here with --interpreter learned.")
    return Model(config, progress).tag(explanation, elements)


def explain(board: Board, *, progress: Progress | None = None, **settings: object) -> Explained:
    """What explains the board. `settings` are the fields of `Config`."""
    return Model(Config.of(**settings), progress).explain(board)


def load(
    folder: str | PathLike[str], *, progress: Progress | None = None, **settings: object
) -> Model:
    """The model that was saved in a folder, which it has no further need of."""
    model = Model(Config.of(load=folder, **settings), progress)
    model.solver, model.problem.outline  # noqa: B018  (Reading them loads them.)
    return model

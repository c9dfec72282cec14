"""Putting one question to a model, or getting one to put many to."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from os import PathLike
from typing import Any, overload

from elframe.arguments import checked
from elframe.data.board_csv import Board
from elframe.errors import ElframeError
from elframe.experiment.config import Config, Settings, read_name
from elframe.experiment.model import Model, Words
from elframe.experiment.plan import Plan
from elframe.files import user_path
from elframe.plugins.specs import LEARNED
from elframe.progress import Progress
from elframe.records import Observations
from elframe.search.explaining import Explained

from .idle import refuse_idle


@overload
def tag(explanation: Words, elements: str, **settings: Any) -> bool: ...
@overload
def tag(explanation: Words, elements: Iterable[object], **settings: Any) -> list[bool]: ...
@checked
def tag(
    explanation: Words,
    elements: Iterable[object],
    *,
    save: str | PathLike[str] | None = None,
    progress: Progress | None = None,
    **settings: object,
) -> bool | list[bool]:
    """Whether an explanation holds of each element, or of one. `settings` are those of `Config`.

    The interpreter is the exact one if there is an environment, and no model is saved or loaded.
    """
    exact = settings.get("env") is not None and settings.get("load") is None and save is None
    if exact and settings.get("interpreter") is None:
        settings["interpreter"] = "exact"
    config = Config.of(**settings)
    if config.interpreter != LEARNED and settings.get("solver") is not None:
        raise ElframeError("--solver only applies here with --interpreter learned.")
    model = Model(config, progress)
    asked = ["interpreter" if model.plan.interpreter else "solver"]
    refuse_idle(model, asked if save is None else model.plan.parts, settings)
    with _consulted(model, save):
        return model.tag(explanation, elements)


@checked
def explain(
    board: Board | Observations,
    *,
    save: str | PathLike[str] | None = None,
    progress: Progress | None = None,
    **settings: object,
) -> Explained:
    """What explains the board. `settings` are the fields of `Config`.

    Parts that are not named are those that the environment recommends, unless there is a model
    to save or load, or data to learn from.
    """
    if save is None:
        settings |= _recommended_parts(settings)
    model = Model(Config.of(**settings), progress)
    refuse_idle(model, model.plan.parts, settings)
    with _consulted(model, save):
        return model.explain(board)


@checked
def load(
    folder: str | PathLike[str], *, progress: Progress | None = None, **settings: object
) -> Model:
    """The model that was saved in a folder, which it has no further need of."""
    return Model(Config.of(**settings | {"load": user_path(folder)}), progress).fit()


def _recommended_parts(settings: Settings) -> Settings:
    plan = Plan.of(config := Config.of(**settings))
    if plan.env is None or config.load or config.data:
        return {}
    after_colon = read_name(settings.get("solver"), "solver")
    return {
        role: name
        for role, name in plan.env.spec.explain_with.items()
        if settings.get(role) is None and role not in after_colon and not plan.is_idle(role)
    }


@contextmanager
def _consulted(model: Model, save: str | PathLike[str] | None) -> Iterator[Model]:
    """Saves afterwards, so that a faulty question is refused before any training."""
    if save is not None:
        model.check_savable(user_path(save))
    yield model
    if save is not None:
        model.save(save)

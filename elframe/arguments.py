"""Checking the calls of public functions, so that a slip is told at once and in plain words."""

from collections.abc import Callable
from functools import wraps
from inspect import signature
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import Any, ParamSpec, TypeVar, get_args

from .errors import ElframeError

P = ParamSpec("P")
R = TypeVar("R")

_PLAIN: dict[type, tuple[type, str]] = {
    str: (str, "text"),
    bool: (bool, "True or False"),
    int: (Integral, "a whole number"),
    float: (Real, "a number"),
    NoneType: (NoneType, "None"),
}


def checked(function: Callable[P, R]) -> Callable[P, R]:
    """Refuses a call that fits neither the signature nor the simple annotations in it."""
    expected, title = signature(function), function.__qualname__.removesuffix(".__init__")

    @wraps(function)
    def call(*positional: P.args, **named: P.kwargs) -> R:
        try:
            given = expected.bind(*positional, **named).arguments
        except TypeError as error:
            bare = [p.replace(annotation=p.empty) for p in expected.parameters.values()]
            usage = expected.replace(
                parameters=[p for p in bare if p.name not in ("self", "cls")],
                return_annotation=expected.empty,
            )
            raise ElframeError(
                f"{str(error).capitalize()}. Call it as {title}{usage}, where all that follows a * "
                "is given by name."
            ) from None
        for name, value in given.items():
            check_type(name, value, expected.parameters[name].annotation)
        return function(*positional, **named)

    return call


def check_type(name: str, value: object, annotation: Any) -> None:
    """Knows numbers, text and elframe's own classes. Anything else is for its reader to check."""
    kinds = get_args(annotation) if isinstance(annotation, UnionType) else (annotation,)
    if not all(kind in _PLAIN or _is_ours(kind) for kind in kinds):
        return
    wanted = dict(_PLAIN.get(kind) or (kind, f"an elframe.{kind.__name__}") for kind in kinds)
    if not isinstance(value, tuple(wanted)):
        raise ElframeError(
            f"`{name}` must be {' or '.join(wanted.values())}, not {type(value).__name__}."
        )


def _is_ours(kind: object) -> bool:
    return isinstance(kind, type) and kind.__module__.startswith("elframe.")

"""Options and settings: what a user typed or passed, as values of their annotated types."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from math import isfinite
from types import NoneType, UnionType
from typing import TYPE_CHECKING, Any, Literal, Union, get_args, get_origin, get_type_hints

import attrs

from elframe.errors import ElframeError, located, suggest

if TYPE_CHECKING:
    from cattrs import BaseConverter

TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_WANTED = {bool: "true or false", int: "a whole number", float: "a number"}


def build_options(kind: type, values: Mapping[str, tuple[str, object]]) -> Any:
    """An instance of an attrs class. For each field, `values` has the user's name and value."""
    types, chosen = get_type_hints(kind), {}
    for key, (name, value) in values.items():
        with located(name):
            chosen[key] = convert(value, types[key])
    try:
        return kind(**chosen)
    except (TypeError, ValueError) as error:
        # The validators of attrs put the message first, and their own workings after it.
        reason = error.args[0] if error.args else error
        names = ", ".join(name for name, _ in values.values())
        raise ElframeError(f"The options {names} are not valid: {reason}") from None


def convert(value: object, kind: Any) -> Any:
    """A value of the annotated type, from its spelling or from a Python value."""
    from cattrs.errors import StructureHandlerNotFoundError

    try:
        return _converter().structure(value, kind)
    except StructureHandlerNotFoundError:
        raise ElframeError(f"An option of type {kind} cannot be set.") from None


def spell(value: object) -> str:
    """The text that `convert` reads back as `value`."""
    if isinstance(value, list | tuple):
        return ",".join(map(spell, value))
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)


def list_options(kind: type) -> list[dict[str, Any]]:
    """Each option's name, default and help."""
    defaults: Any = kind()
    return [
        {"name": f.name, "default": getattr(defaults, f.name), "help": f.metadata.get("help", "")}
        for f in attrs.fields(kind)
    ]


@cache
def _converter() -> "BaseConverter":
    from cattrs import BaseConverter  # Not for `--help` and `list`, which convert nothing.

    converter = BaseConverter(detailed_validation=False)
    converter.register_structure_hook(str, _text)
    for kind in _WANTED:
        converter.register_structure_hook(kind, _scalar)
    for origins, hook in (
        ((Union, UnionType), _optional),
        ((tuple,), _tuple),
        ((Literal,), _choice),
    ):
        converter.register_structure_hook_func(lambda t, o=origins: get_origin(t) in o, hook)  # type: ignore[misc]
    return converter


def _text(value: object, kind: Any) -> str:
    if isinstance(value, list | tuple | dict | set):
        raise ElframeError(f"Expected one value, not {value!r}. Only `compare` takes several.")
    return str(value).strip()


def _scalar(value: object, kind: Any) -> Any:
    text = _text(value, kind)
    with suppress(KeyError, ValueError):
        result = TRUTHS[text.lower()] if kind is bool else kind(text)
        if kind is not float or isfinite(result):
            return result
    raise ElframeError(f"Expected {_WANTED[kind]}, not {text!r}.")


def _optional(value: object, kind: Any) -> Any:
    if NoneType in get_args(kind) and str(value).strip().lower() == "none":
        return None
    return convert(value, next(one for one in get_args(kind) if one is not NoneType))


def _tuple(value: object, kind: Any) -> tuple[Any, ...]:
    text, kinds = str(value).strip(), get_args(kind)
    items = value if isinstance(value, list | tuple) else text.split(",") if text else []
    kinds = kinds[:1] * len(items) if kinds[-1] is ... else kinds
    if len(kinds) != len(items):
        raise ElframeError(f"Expected {len(kinds)} values with commas between, not {text!r}.")
    return tuple(map(convert, items, kinds))


def _choice(value: object, kind: Any) -> Any:
    choices = {str(choice): choice for choice in get_args(kind)}
    if (text := _text(value, kind)) not in choices:
        raise ElframeError(f"{text!r} is not a choice. {suggest(text, choices)}")
    return choices[text]

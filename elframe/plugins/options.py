"""A plugin's own options: text from the user, checked against an attrs class."""

from collections.abc import Mapping
from math import isfinite
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import attrs

from elframe.errors import ElframeError, located, suggest

TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_WANTED = {bool: "true or false", int: "a whole number", float: "a number"}


def build_options(kind: type, scope: str, values: Mapping[str, object]) -> Any:
    """An instance of `kind` from those of `values` that are named `scope.KEY`."""
    types, fields = get_type_hints(kind), attrs.fields_dict(kind)
    chosen = {}
    for name, value in values.items():
        prefix, _, key = name.partition(".")
        if prefix != scope:
            continue
        if (key := key.replace("-", "_")) not in fields:
            known = [f"{scope}.{field}" for field in fields]
            raise ElframeError(f"There is no option {name!r}. {suggest(name, known)}")
        with located(name):
            chosen[key] = convert(value, types[key])
    try:
        return kind(**chosen)
    except (TypeError, ValueError) as error:
        # The validators of attrs put the message first, and their own workings after it.
        reason = error.args[0] if error.args else error
        raise ElframeError(f"The {scope} options are not valid: {reason}") from None


def convert(value: object, kind: Any) -> Any:
    """A value of the annotated type, from its spelling or from a Python value."""
    origin, arguments = get_origin(kind), get_args(kind)
    text = str(value).strip()
    if origin in (Union, UnionType):
        if NoneType in arguments and text.lower() == "none":
            return None
        return convert(value, next(kind for kind in arguments if kind is not NoneType))
    if origin is tuple:
        items = value if isinstance(value, list | tuple) else text.split(",") if text else []
        kinds = arguments[:1] * len(items) if arguments[-1] is ... else arguments
        if len(kinds) != len(items):
            raise ElframeError(f"Expected {len(kinds)} values with commas between, not {text!r}.")
        return tuple(map(convert, items, kinds))
    if origin is Literal:
        choices = {str(choice): choice for choice in arguments}
        if text not in choices:
            raise ElframeError(f"{text!r} is not a choice. {suggest(text, choices)}")
        return choices[text]
    if kind is str:
        return text
    if kind not in _WANTED:
        raise ElframeError(f"An option of type {kind} cannot be set.")
    try:
        result = TRUTHS[text.lower()] if kind is bool else kind(text)
        if kind is not float or isfinite(result):
            return result
    except (KeyError, ValueError):
        pass
    raise ElframeError(f"Expected {_WANTED[kind]}, not {text!r}.")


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

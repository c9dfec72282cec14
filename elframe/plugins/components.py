"""An environment, a solver or a part, whether it was named or handed over as an object."""

import inspect
import pickle
from collections.abc import Callable, Mapping
from copy import deepcopy
from os.path import expanduser, isdir, isfile
from pathlib import Path
from secrets import token_hex
from typing import Any, Generic, Literal, TypeVar, get_origin
from weakref import WeakKeyDictionary

import attrs
from attrs import frozen

from elframe.cache.code import mentions
from elframe.cache.contents import checksum, is_content
from elframe.environment import Environment
from elframe.errors import ElframeError, describe, redacted
from elframe.files import home
from elframe.hashing import digest
from elframe.interfaces import ConjectureGenerator, Interpreter, Solver

from .options import build_options, spell
from .registry import NOUNS, registry
from .specs import (
    ANY,
    EnvironmentSpec,
    GeneratorSpec,
    InterpreterSpec,
    NoOptions,
    PartSpec,
    SolverSpec,
    Spec,
)

S = TypeVar("S", EnvironmentSpec, SolverSpec, GeneratorSpec, InterpreterSpec, covariant=True)

_INTERFACES: dict[type[Spec], type] = {
    EnvironmentSpec: Environment,
    SolverSpec: Solver,
    GeneratorSpec: ConjectureGenerator,
    InterpreterSpec: Interpreter,
}
_MOST_FILES = 10_000
_tokens: WeakKeyDictionary[Any, str] = WeakKeyDictionary()


@frozen(eq=False)
class Component(Generic[S]):
    """A spec with its options. An object gets a spec of its own."""

    spec: S
    options: Any = attrs.Factory(NoOptions)
    source: object = None
    """The user's object or class, if it was not named."""

    @classmethod
    def of(
        cls,
        kind: type[S],
        value: object,
        options: Mapping[str, Any],
        env: str | None = None,
        defaults: Mapping[str, Any] | None = None,
    ) -> "Component[S]":
        """Takes the options that are addressed to it. `defaults` are by field."""
        if not isinstance(value, str):
            return cls(_spec_of(kind, value), source=value)
        bare = cls(spec := registry().find(kind, value, env))
        fields = attrs.fields_dict(spec.options)
        values = {key: (key, usual) for key, usual in (defaults or {}).items() if key in fields}
        # What is addressed to the whole solver gives way to what is addressed to this part.
        for name in sorted(options, key=lambda name: not name.startswith("solver.")):
            if field := bare.field_of(name):
                values[field] = name, options[name]
        return cls(spec, build_options(spec.options, values))

    def field_of(self, option: str) -> str | None:
        """The field that an option sets, if it is addressed by `solver`, by name or by role."""
        scope, _, key = option.partition(".")
        role, key = NOUNS[type(self.spec)], key.replace("-", "_")
        scopes = ["env"] if isinstance(self.spec, EnvironmentSpec) else ["solver", self.name, role]
        return key if scope in scopes and key in attrs.fields_dict(self.spec.options) else None

    @property
    def name(self) -> str:
        return self.spec.name

    @property
    def is_object(self) -> bool:
        return self.source is not None

    @property
    def modules(self) -> list[str]:
        """Where its target is, and its spec. An object has no such place."""
        return [] if self.is_object else [self.spec.module, registry().offer(self.spec).module]

    @property
    def changed_options(self) -> dict[str, str]:
        """The options that are not at their defaults, as a user would type them."""
        usual, chosen = _public(type(self.options)(), "labelled"), _public(self.options, "labelled")
        return {key: spell(value) for key, value in chosen.items() if value != usual[key]}

    @property
    def recorded_options(self) -> dict[str, Any]:
        return _public(self.options, "recorded")

    def build(self, *arguments: object) -> Any:
        """What the target makes of these arguments, which must keep its interface."""
        spec = self.spec
        made = spec.load()(*arguments) if self.is_object else registry().build(spec, *arguments)
        if not isinstance(made, interface := _INTERFACES[type(spec)]):
            raise ElframeError(
                f"The {NOUNS[type(spec)]} {self.name!r} must be an elframe.{interface.__name__}, "
                f"not {type(made).__name__}."
            )
        return made

    def reads(self, setting: str) -> bool:
        """Whether it may make use of a field of its `Setup`."""
        if getattr(self.spec, "environment", None) or isinstance(self.spec, EnvironmentSpec):
            return False
        if self.is_object:
            return not isinstance(self.source, _INTERFACES[type(self.spec)])
        return mentions(self.spec.module, setting)

    def identity(self) -> str | None:
        """For an object, a name that only its like in this process have."""
        if not self.is_object:
            return None
        if not callable(self.source) and not isinstance(self.source, Environment):
            try:
                return digest(_token(type(self.source)), pickle.dumps(self.source))
            except Exception:
                pass  # Then only the very same object is known to be alike.
        return _token(self.source)

    def option_files(self) -> dict[str, str]:
        """A hash of each file and folder that its options name."""
        # One of a few choices names no file, whatever lies in the working folder.
        values = attrs.asdict(self.options, filter=lambda field, _: not _is_choice(field)).values()
        names = [n for v in values for n in (v if isinstance(v, list | tuple) else [v])]
        hashes = {name: _path_digest(name) for name in names if name and isinstance(name, str)}
        return {name: found for name, found in hashes.items() if found}


def kind_of(value: object) -> type[Spec] | None:
    """The kind of spec whose interface an object or a class has."""
    its_class = value if isinstance(value, type) else type(value)
    return next((kind for kind in _INTERFACES if issubclass(its_class, _INTERFACES[kind])), None)


def _is_choice(field: "attrs.Attribute[Any]") -> bool:
    return get_origin(field.type) is Literal or hasattr(field.validator, "options")


def _public(options: Any, mark: str) -> dict[str, Any]:
    """The options that may be shown in that way, and no URL's password."""
    return attrs.asdict(
        options,
        filter=lambda field, _: field.metadata.get(mark, True),
        value_serializer=lambda _, __, value: redacted(value) if type(value) is str else value,
    )


def _path_digest(name: str) -> str | None:
    # Unlike those of `Path`, these functions take text that is too long to be a path.
    if isfile(name := expanduser(name)):  # noqa: PTH111, PTH113
        return checksum(name)
    if not isdir(name):  # noqa: PTH112
        return None
    root, files = Path(name), {}
    for path in root.rglob("*"):
        ours = path.resolve().is_relative_to(home().resolve())
        if path.is_file() and all(map(is_content, path.relative_to(root).parts)) and not ours:
            files[path.relative_to(root).as_posix()] = path
        if len(files) > _MOST_FILES:
            raise ElframeError(f"An option names {root}, which has over {_MOST_FILES:,} files.")
    return digest({place: checksum(str(path)) for place, path in files.items()}) if files else None


def _token(thing: Any) -> str:
    try:
        return _tokens.setdefault(thing, token_hex(8))
    except TypeError:
        return token_hex(8)


def _spec_of(kind: type[S], value: Any) -> S:
    """An instance is copied for each use. A class or a function is called as a target is."""
    spec: Callable[..., S] = kind
    if isinstance(value, _INTERFACES[kind]):
        if isinstance(value, Environment):  # It is never fitted, so nothing changes it.
            return spec("environment", "", lambda *_: value)
        return spec(type(value).__name__, "", lambda *_: _copy(value))
    _check_maker(kind, value)
    name = getattr(value, "__name__", type(value).__name__)
    if _accepts(value, setup=None) or (_accepts(value, None) and not _accepts(value)):
        return spec(name, "", value, **{"takes_interpreter": True} if kind is SolverSpec else {})
    if _accepts(value):
        return spec(name, "", lambda *_: value())
    if _accepts(value, None, None) and issubclass(kind, PartSpec):
        return spec(name, "", value, environment=ANY)
    wanted = "no arguments" if kind is EnvironmentSpec else "a Setup, or nothing"
    raise ElframeError(f"{name} must take {wanted}. Or else pass what it returns.")


def _check_maker(kind: type[S], value: Any) -> None:
    """Refuses what could never make this kind of thing."""
    interface, its_class = _INTERFACES[kind], value if isinstance(value, type) else type(value)
    if issubclass(its_class, interface) and inspect.isabstract(value):
        missing = ", ".join(sorted(value.__abstractmethods__))
        raise ElframeError(f"{value.__name__} lacks {missing}.")
    other = kind_of(value)
    is_function = callable(value) and not isinstance(value, type) and other is None
    if not (is_function or issubclass(its_class, interface)):
        advice = f" It would do as the {NOUNS[other]}." if other else ""
        raise ElframeError(
            f"The {NOUNS[kind]} must be the name of an installed one, an "
            f"elframe.{interface.__name__}, or a class or a function that makes one, and not "
            f"{its_class.__name__}.{advice}"
        )


def _accepts(function: Callable[..., Any], *positional: None, **named: None) -> bool:
    try:
        expected = inspect.signature(function)
        expected.bind(*positional, **named)
    except (TypeError, ValueError):
        return False
    return named.keys() <= expected.parameters.keys()


def _copy(instance: object) -> object:
    try:
        return deepcopy(instance)
    except Exception as error:
        raise ElframeError(
            f"Each run needs a copy of its own, but {type(instance).__name__} cannot be copied: "
            f"{describe(error)}. Pass its class, or a function that makes one."
        ) from error

"""The named steps in sql/, as functions.

A file is a topic. A step starts at `-- name: NAME` and a sentence, and is one statement or one
expression. Its parameters are its `$names`. A line that ends in `-- if flag` or `-- unless flag`
is kept or dropped by that flag of the run's shape; `-- if $name`, by whether that argument is
given. A step named as `NAME(a, b)` is a macro, which its topic's SQL calls like a function; those
in macros.sql serve every topic.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields, is_dataclass
from functools import cache, cached_property
from importlib.resources import files
from typing import TypeVar

from sqlminer.db.values import Table, Verbatim

T = TypeVar("T")
_STEP = re.compile(r"^-- name: (\w+)(?:\((.*)\))?\n((?:--.*\n)+)", re.M)
_CONDITIONS = re.compile(r"\s+--((?: (?:if|unless) \$?\w+)+)$")
_PARAMETER = re.compile(r"'[^']*'|--(?! (?:if|unless) ).*|\$(\w+)")


@dataclass(frozen=True, eq=False)
class Step:
    topic: str
    name: str
    about: str
    text: str
    #: For a macro, its parameters in order.
    signature: tuple[str, ...] | None

    def __call__(self, shape: object = None, /, **arguments: object) -> "Call":
        if arguments.keys() != self.parameters:
            missing, unused = self.parameters - arguments.keys(), arguments.keys() - self.parameters
            raise TypeError(f"{self} misses {sorted(missing)} and has no use for {sorted(unused)}.")
        on = (
            c for c in self.conditions if (arguments[c[1:]] if c[0] == "$" else getattr(shape, c))
        )
        return Call(self, frozenset(on), arguments)

    def __str__(self) -> str:
        return f"{self.topic}.{self.name}"

    @cached_property
    def parameters(self) -> frozenset[str]:
        return frozenset(filter(None, _PARAMETER.findall(self.text)))

    @cached_property
    def macros(self) -> dict[str, "Step"]:
        called = set(re.findall(r"(\w+)\(", re.sub("--.*", "", self.text)))
        known = _read("macros") | _read(self.topic)
        return {
            name: known[name] for name in called & known.keys() if known[name].signature is not None
        }

    @cached_property
    def conditions(self) -> frozenset[str]:
        own = frozenset(condition for _, conditions in self._lines() for condition in conditions)
        return own.union(*(macro.conditions for macro in self.macros.values()))

    def under(self, on: frozenset[str]) -> str:
        """The lines that apply when these conditions, and no others, hold."""
        return "\n".join(
            code
            for code, conditions in self._lines()
            if all((condition in on) == wanted for condition, wanted in conditions.items())
        )

    def _lines(self) -> Iterator[tuple[str, dict[str, bool]]]:
        for line in self.text.splitlines():
            code, *marks = _CONDITIONS.split(line)
            words = marks[0].split() if marks else []
            yield code, {c: word == "if" for word, c in zip(words[::2], words[1::2], strict=True)}


@dataclass(frozen=True, eq=False)
class Call:
    """A step with its arguments. A database runs it, or another step reads it as a subquery."""

    step: Step
    on: frozenset[str]
    arguments: Mapping[str, object]

    @cached_property
    def used(self) -> set[str]:
        """The parameters of the lines that apply."""
        return set(filter(None, _PARAMETER.findall(self.step.under(self.on))))


#: What a step can read rows from.
Rows = Table | Call | Verbatim


def named_in(value: object, kind: type[T]) -> Iterator[T]:
    """The tables, or values of another kind, that an argument's SQL has."""
    if isinstance(value, kind):
        yield value
    elif isinstance(value, Call):
        yield from named_in(tuple(value.arguments[name] for name in value.used), kind)
    elif isinstance(value, tuple):
        for part in value:
            yield from named_in(part, kind)
    elif is_dataclass(value):
        yield from named_in(tuple(getattr(value, field.name) for field in fields(value)), kind)


class Topic:
    """The file sql/NAME.sql. Its steps are its attributes."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, name: str) -> Step:
        if name not in (steps := _read(self._name)):
            raise AttributeError(f"sql/{self._name}.sql has no step {name!r}.")
        return steps[name]

    def __iter__(self) -> Iterator[Step]:
        return iter(_read(self._name).values())


@cache
def _read(topic: str) -> dict[str, Step]:
    text = files("sqlminer.sqlfiles").joinpath(f"{topic}.sql").read_text(encoding="utf-8")
    _, *parts = _STEP.split(text)
    return {
        name: Step(
            topic,
            name,
            about.rstrip(),
            body.strip().removesuffix(";"),
            None if signature is None else tuple(re.findall(r"\w+", signature)),
        )
        for name, signature, about, body in zip(*[iter(parts)] * 4, strict=True)
    }


ANY = Topic("any")

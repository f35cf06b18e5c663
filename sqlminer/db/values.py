"""What a step can be given, besides numbers, text, None, a tuple of values and another step."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property


@dataclass(frozen=True)
class Table:
    """A table or view, by its name's parts."""

    parts: tuple[str, ...]
    #: For a table that a step made, its number of rows, or a way to count them if that is dear.
    size: int | Callable[[], int] = field(default=0, compare=False)

    @cached_property
    def rows(self) -> int:
        return self.size() if callable(self.size) else self.size


@dataclass(frozen=True)
class Column:
    name: str
    table: str | None = None


@dataclass(frozen=True)
class Verbatim:
    """SQL that reaches the database unchanged: the user's own, once checked, or a keyword."""

    text: str


@dataclass(frozen=True)
class Alias:
    value: object
    name: str


@dataclass(frozen=True)
class Struct:
    fields: tuple[tuple[str, object], ...]


@dataclass(frozen=True)
class Union:
    """The rows of several queries."""

    queries: tuple[object, ...]


@dataclass(frozen=True)
class Cte:
    name: Table
    query: object
    #: None leaves it to the database.
    materialized: bool | None


@dataclass(frozen=True)
class Default:
    """A macro's parameter, with its default."""

    name: str
    value: object


class Argument:
    """A number that a macro's caller gives. To Python, it is an example of one."""

    #: What stands for it in the macro.
    expression: object


class FloatArgument(Argument, float): ...


class IntArgument(Argument, int): ...


def parenthesised(sql: str) -> Verbatim:
    # The line break ends a trailing comment.
    return Verbatim(f"({sql}\n)")

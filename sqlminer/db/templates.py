"""Turns a file in sql/ into a statement: drop the lines that do not apply, bind, transpile.

A file is one DuckDB statement. `$name` stands for a table, a column, a value or a list of them.
A line that ends in `-- if name` or `-- unless name`, or several such, is kept or dropped by the
truth of those bindings.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from typing import Any

import sqlglot
from sqlglot import exp
from sqlglot.dialects.dialect import DialectType
from sqlglot.generator import Generator

from sqlminer.db.spark_dialect import to_spark

_CONDITIONS = re.compile(r"\s+--((?: (?:if|unless) \w+)+)$")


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
    """SQL that reaches the database unchanged: the user's own, or a statement already rendered."""

    text: str


@dataclass(frozen=True)
class Alias:
    value: Any
    name: str


@dataclass(frozen=True)
class Struct:
    fields: tuple[tuple[str, Any], ...]


@dataclass(frozen=True)
class Fragment:
    """An expression kept in a file of its own, with its bindings."""

    step: str
    bindings: tuple[tuple[str, Any], ...]


def fragment(step: str, **bindings: Any) -> Fragment:
    return Fragment(step, tuple(bindings.items()))


def parenthesised(sql: str) -> Verbatim:
    # The line break ends a trailing comment.
    return Verbatim(f"({sql}\n)")


def render(step: str, bindings: Mapping[str, Any], dialect: DialectType, pretty: bool) -> str:
    return _render(step, _used(step, bindings), dialect, pretty)


def header(step: str) -> str:
    """The comment that heads a file."""
    return "\n".join(re.findall(r"\A(?:--.*\n)+", _text(step))).rstrip()


def to_sql(value: Any, dialect: DialectType) -> str:
    return to_node(value).sql(dialect=dialect)


def to_node(value: Any) -> exp.Expr:
    match value:
        case Table(parts):
            names = [exp.to_identifier(part, quoted=True) for part in reversed(parts)]
            return exp.Table(**dict(zip(("this", "db", "catalog"), names, strict=False)))
        case Column(name, table):
            return exp.column(name, table, quoted=True)
        case Verbatim(text):
            return exp.Var(this=text)
        case Alias(inner, name):
            return exp.Alias(this=to_node(inner), alias=exp.to_identifier(name, quoted=True))
        case Struct(fields):
            return exp.Struct(
                expressions=[
                    exp.PropertyEQ(this=exp.Literal.string(name), expression=to_node(inner))
                    for name, inner in fields
                ]
            )
        case Fragment():
            return _expressions(value)[0]
        case float():
            # A bare 0.07 would be a DECIMAL.
            return exp.cast(exp.Literal.string(repr(value)), "DOUBLE")
        case _:
            return exp.convert(value)


def table_named(text: str, dialect: DialectType) -> Table | None:
    """The table that `schema.name` or `"a name"` spells, if it spells one."""
    try:
        table = sqlglot.parse_one(text, into=exp.Table, read=dialect)
    except sqlglot.errors.SqlglotError:
        return None
    plain = all(isinstance(part, exp.Identifier) for part in table.parts) and not table.alias
    return Table(tuple(part.name for part in table.parts)) if plain else None


def words_in(expressions: Iterable[str], dialect: DialectType) -> set[str]:
    """Every name that the user's SQL might mean as a column, case-folded."""
    return {
        token.text.casefold()
        for expression in expressions
        for token in sqlglot.tokenize(expression, read=dialect)
    }


@cache
def _text(step: str) -> str:
    return files("sqlminer.sqlfiles").joinpath(f"{step}.sql").read_text(encoding="utf-8")


@cache
def _flags(step: str) -> frozenset[str]:
    return frozenset(flag for _, conditions in _lines(step) for flag in conditions)


@cache
def _lines(step: str) -> list[tuple[str, dict[str, bool]]]:
    """Each line, and what each flag must be for it to be kept."""
    lines = []
    for line in _text(step).splitlines():
        code, *marks = _CONDITIONS.split(line)
        words = marks[0].split() if marks else []
        lines.append(
            (code, {flag: word == "if" for word, flag in zip(words[::2], words[1::2], strict=True)})
        )
    return lines


@cache
def _parse(step: str, flags: frozenset[str]) -> tuple[exp.Expr, tuple[str, ...]]:
    lines = (
        code
        for code, conditions in _lines(step)
        if all((flag in flags) == wanted for flag, wanted in conditions.items())
    )
    tree = sqlglot.parse_one("\n".join(lines), read="duckdb")
    return tree, tuple(dict.fromkeys(node.name for node in tree.find_all(exp.Placeholder)))


# The flags that are on, and each placeholder's value with its type: 1, 1.0 and True hash alike.
_Used = tuple[frozenset[str], tuple[tuple[str, Any, type], ...]]


def _used(step: str, bindings: Mapping[str, Any]) -> _Used:
    flags = frozenset(flag for flag in _flags(step) if bindings.get(flag))
    _, names = _parse(step, flags)
    return flags, tuple((name, bindings[name], type(bindings[name])) for name in names)


def _bind(step: str, used: _Used) -> exp.Expr:
    tree = _parse(step, used[0])[0].copy()
    values = {name: value for name, value, _ in used[1]}
    for placeholder in list(tree.find_all(exp.Placeholder)):
        value = values[placeholder.name]
        parent = placeholder.parent
        if isinstance(value, Fragment) and placeholder.index is not None:
            placeholder.replace(_expressions(value))  # in a list, a fragment may be several
        elif isinstance(value, tuple):
            placeholder.replace([to_node(element) for element in value])
        elif isinstance(parent, exp.Table) and isinstance(value, Table):
            for key, part in to_node(value).args.items():
                parent.set(key, part)
        else:
            placeholder.replace(to_node(value))
    return tree


def _expressions(fragment: Fragment) -> list[exp.Expr]:
    return _bind(fragment.step, _used(fragment.step, dict(fragment.bindings))).expressions


@lru_cache(maxsize=1024)
def _render(step: str, used: _Used, dialect: DialectType, pretty: bool) -> str:
    tree = _bind(step, used)
    tree = to_spark(tree) if dialect == "spark" else tree
    if pretty:  # or the lines of a text in the user's SQL would be indented too
        for verbatim in tree.find_all(exp.Var):
            verbatim.set("this", verbatim.name.replace("\n", Generator.SENTINEL_LINE_BREAK))
    return tree.sql(dialect=dialect, pretty=pretty, comments=False, copy=False)

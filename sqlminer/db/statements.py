"""The statements that store or remove what a SELECT makes, built as sqlglot trees."""

from collections.abc import Sequence
from typing import Literal

from sqlglot import exp

from sqlminer.db.templates import Table, to_node

Kind = Literal["TABLE", "VIEW", "SCHEMA"]
Statement = exp.Expr


def create(kind: Kind, name: Table, query: str | None, *, temporary: bool = False) -> Statement:
    return exp.Create(
        kind=kind,
        this=to_node(name),
        exists=kind == "SCHEMA",
        expression=exp.Var(this=query) if query else None,
        properties=exp.Properties(expressions=[exp.TemporaryProperty()]) if temporary else None,
    )


def drop(kind: Kind, name: Table) -> Statement:
    return exp.Drop(kind=kind, tables=[to_node(name)], exists=True)


def comment(kind: Kind, name: Table, text: str, column: str | None = None) -> Statement:
    target = to_node(name)
    if column is not None:
        target = exp.Dot(this=target, expression=exp.to_identifier(column, quoted=True))
    return exp.Comment(this=target, kind="COLUMN" if column else kind, expression=to_node(text))


def union(parts: Sequence[Table]) -> Statement:
    selects = [exp.select("*").from_(to_node(part)) for part in parts]
    return exp.union(*selects, distinct=False, copy=False) if selects[1:] else selects[0]

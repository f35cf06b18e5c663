"""The statements that store or remove what a SELECT makes, built as sqlglot trees."""

from collections.abc import Iterable, Mapping, Sequence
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


def described_view(
    name: Table, columns: Mapping[str, str | None], comment: str, query: str
) -> Statement:
    """Make or replace a view, with its comments, for databases that take them only here."""
    definitions = [
        exp.ColumnDef(
            this=exp.to_identifier(column, quoted=True),
            constraints=[exp.ColumnConstraint(kind=exp.CommentColumnConstraint(this=to_node(text)))]
            if text
            else [],
        )
        for column, text in columns.items()
    ]
    return exp.Create(
        kind="VIEW",
        replace=True,
        this=exp.Schema(this=to_node(name), expressions=definitions),
        properties=exp.Properties(expressions=[exp.SchemaCommentProperty(this=to_node(comment))]),
        expression=exp.Var(this=query),
    )


def drop(kind: Kind, name: Table, cascade: bool = False) -> Statement:
    return exp.Drop(kind=kind, tables=[to_node(name)], exists=True, cascade=cascade)


def comment(kind: Kind, name: Table, text: str, column: str | None = None) -> Statement:
    target = to_node(name)
    if column is not None:
        target = exp.Dot(this=target, expression=exp.to_identifier(column, quoted=True))
    return exp.Comment(this=target, kind="COLUMN" if column else kind, expression=to_node(text))


def union(parts: Sequence[Table], columns: Iterable[str]) -> Statement:
    """By name: after a join with USING, Spark puts the columns of `t.*` in another order."""
    names = [exp.column(column, quoted=True) for column in columns]
    selects = [exp.select(*(name.copy() for name in names)).from_(to_node(part)) for part in parts]
    return exp.union(*selects, distinct=False, copy=False) if selects[1:] else selects[0]

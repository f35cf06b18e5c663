"""Stores a model's objects in a DuckDB schema, and marks them as ours."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sqlminer.db import statements
from sqlminer.db.base import MARK, Publisher
from sqlminer.db.statements import Kind
from sqlminer.db.templates import Table

if TYPE_CHECKING:
    from sqlminer.db.duck import DuckDB


class SchemaPublisher(Publisher):
    def __init__(self, db: "DuckDB", schema: str) -> None:
        self.db = db
        self.schema = schema
        # Views name no catalog, so that they survive a renamed or attached file. A schema named
        # like its file cannot be named either; its views find their neighbours without it.
        stem = Path(db.row("duckdb/database", catalog=db.catalog).path or "").name
        clash = schema.lower() in (db.catalog.lower(), stem.partition(".")[0].lower())
        self.prefix = () if clash else (schema,)
        self.published: dict[str, tuple[Kind, Table, Mapping[str, str]]] = {}

    def publish(
        self, kind: Kind, name: str, step: str, comments: Mapping[str, str], **bindings: Any
    ) -> Table:
        db, table = self.db, self.db.place(self.schema, name)
        if kind == "VIEW":
            bindings = self.portable(db.names | bindings)
        made = db.execute(step, statements.create(kind, table, db.render(step, **bindings)))
        self.published[name] = kind, table, comments
        return Table(table.parts, int(made[0][0]) if made else 0)

    def comment(self) -> None:
        """Describe, and so mark as ours, all that was published."""
        described = [
            _comment(kind, table, f"{comments['']} {MARK}", None)
            for kind, table, comments in self.published.values()
        ]
        for column in self.db.rows("duckdb/columns", catalog=self.db.catalog, schema=self.schema):
            kind, table, comments = self.published.get(column.table, (None, None, {}))
            if column.name in comments:
                described.append(_comment(kind, table, comments[column.name], column.name))
        if described:
            self.db.run_quietly(";\n".join(described))

    def portable(self, bindings: dict[str, Any]) -> dict[str, Any]:
        return bindings | {
            name: Table((*self.prefix, value.parts[-1]))
            for name, value in bindings.items()
            if isinstance(value, Table) and value.parts[:-1] == self.db.place(self.schema).parts
        }


@lru_cache(maxsize=2048)
def _comment(kind: Kind, table: Table, text: str, column: str | None) -> str:
    return statements.comment(kind, table, text, column).sql("duckdb", copy=False)

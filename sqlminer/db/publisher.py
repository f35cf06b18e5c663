"""Stores a model's objects in a schema of DuckDB, with their comments."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from sqlminer.db.base import MARK, Kind
from sqlminer.db.steps import Call, Topic
from sqlminer.db.values import Table, Verbatim

if TYPE_CHECKING:
    from sqlminer.db.duck import DuckDB

DUCKDB = Topic("duckdb")


class SchemaPublisher:
    """Each object's comment marks it as ours."""

    def __init__(self, db: "DuckDB", schema: str) -> None:
        self.db, self.schema = db, schema
        # Views name no catalog, so that they survive a renamed or attached file. A schema named
        # like its file cannot be named either; its views find their neighbours without it.
        stem = Path(db.databases()[db.catalog].path or "").name.partition(".")[0]
        self.prefix = () if schema.lower() in (db.catalog.lower(), stem.lower()) else (schema,)
        self.portable = {
            db.place(schema, name): Table((*self.prefix, name)) for name in db.objects(schema)
        }
        self.published: dict[str, tuple[Kind, Mapping[str, str]]] = {}

    def __call__(self, kind: Kind, name: str, call: Call, comments: Mapping[str, str]) -> Table:
        table = self.db.place(self.schema, name)
        rows = self.db.create(kind, table, call, self.portable if kind == "VIEW" else None)
        self.published[name] = kind, comments
        self.portable[table] = Table((*self.prefix, name))
        return Table(table.parts, rows)

    def comment(self) -> None:
        db, schema = self.db, self.schema
        texts = [
            (kind, (name,), f"{comments['']} {MARK}")
            for name, (kind, comments) in self.published.items()
        ]
        columns = [
            ("COLUMN", (column.table, column.name), text)
            for column in db.rows(DUCKDB.columns(catalog=db.catalog, schema=schema))
            if (text := self.published.get(column.table, (None, {}))[1].get(column.name))
        ]
        db.run_quietly(
            DUCKDB.comment(kind=Verbatim(kind), name=db.place(schema, *names), text=text)
            for kind, names, text in (*texts, *columns)
        )

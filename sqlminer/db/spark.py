"""Spark as the database, classic or through Spark Connect.

Spark has no transactions. So a run works in a schema of its own, and the model's schema holds only
views onto one such schema, which are switched when the run has succeeded.
"""

import re
import secrets
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from sqlminer.db import statements, templates
from sqlminer.db.base import MARK, Database, Publisher
from sqlminer.db.statements import Kind
from sqlminer.db.templates import Table, Verbatim
from sqlminer.errors import QueryError, SqlminerError

_TYPES = {"string": "VARCHAR", "int": "INTEGER", "timestamp": "TIMESTAMP WITH TIME ZONE"}
_TYPES |= {"timestamp_ntz": "TIMESTAMP", "void": '"NULL"', "binary": "BLOB"}
# The stored tables that a model's summary needs. The others get no view in the model's schema.
_READ_BY_PYTHON = {"_run", "_skipped", "_items", "_itemsets", "_groups", "_group_names"}
_GENERATION = re.compile(r"Stored in (\w+)\. " + re.escape(MARK) + "$")


def is_session(con: object) -> bool:
    return type(con).__module__.startswith("pyspark.") and type(con).__name__ == "SparkSession"


def connect(url: str) -> Any:
    """A session: through Spark Connect for sc://..., otherwise with that master."""
    try:
        from pyspark.sql import SparkSession

        builder = SparkSession.builder.appName("sqlminer")
        return (
            builder.remote(url) if url.startswith("sc://") else builder.master(url)
        ).getOrCreate()
    except ImportError as error:
        raise SqlminerError(
            "Spark needs PySpark. In sqlminer's clone, run: pip install '.[spark]'"
        ) from error
    except Exception as error:  # PySpark raises its own, Py4J's and gRPC's
        raise SqlminerError(f"Cannot reach Spark at {url}: {error}") from error


class Spark(Database):
    dialect = "spark"
    reads_files = False

    def __init__(self, session: Any) -> None:
        super().__init__()
        self.session = session
        self.generation = ""
        self.bind(distributed=True)

    @contextmanager
    def mining(self, schema: str, uses_time: bool) -> Iterator[None]:
        """The schema and the settings of one run. The schema goes unless a model now lives in it."""
        self.generation = f"{schema}_{secrets.token_hex(4)}"
        self.prefix = f"sqlminer_{self.generation}"
        with ExitStack() as undo:
            if uses_time:  # Spark cuts times in the session's zone, which may skip an hour
                zone = "spark.sql.session.timeZone"
                undo.callback(self.session.conf.set, zone, self.session.conf.get(zone))
                self.session.conf.set(zone, "UTC")
            self.execute("", statements.create("SCHEMA", Table((self.generation,)), None))
            undo.callback(lambda: self._drop_schema(self.generation))
            with self.scratch():
                yield

    def frame(self, step: str, /, **bindings: Any) -> Any:
        return self._sql(step, self.render(step, **bindings))

    def describe(self, step: str, /, **bindings: Any) -> dict[str, str]:
        with _translated(step):
            types = self.frame(step, **bindings).dtypes
        return {
            name: "[]" if type.startswith("array") else _TYPES.get(type, type.upper())
            for name, type in types
        }

    def register(self, name: str, data: object) -> Table:
        self.names[name] = table = self._reserve("VIEW", name)
        with _translated(name):
            frame: Any = (
                data if hasattr(data, "sparkSession") else self.session.createDataFrame(data)
            )
            frame.createTempView(table.parts[0])
        return table

    def user_expression(self, text: str, option: str) -> Verbatim:
        return templates.parenthesised(text)

    def user_query(self, text: str) -> Verbatim:
        return templates.parenthesised(text.rstrip().removesuffix(";"))

    def table_names(self) -> list[str]:
        return list(self._comments(self.session.catalog.currentDatabase()))

    def slices(self, table: Table) -> int:
        return 1

    def has_room(self, size: int) -> bool:
        return False

    def objects(self, schema: str) -> dict[str, tuple[Kind, bool]]:
        return {
            name: ("VIEW", comment.endswith(MARK))
            for name, comment in self._comments(schema).items()
        }

    @contextmanager
    def publishing(self, schema: str, replacing: Collection[str]) -> Iterator[Publisher]:
        yield (publisher := _Publisher(self))
        self.execute("", statements.create("SCHEMA", Table((schema,)), None))
        before = {
            name: found[1]
            for name, text in self._comments(schema).items()
            if (found := _GENERATION.search(text))
        }
        try:
            for name, comments in publisher.comments.items():
                self._point(schema, name, self.generation, comments)
        except BaseException:
            for name, comments in publisher.comments.items():
                if name in before:
                    self._point(schema, name, before[name], comments)
                else:
                    self.execute("", statements.drop("VIEW", Table((schema, name))))
            raise
        self.generation = ""
        for name in before.keys() - publisher.comments.keys():
            self.execute("", statements.drop("VIEW", Table((schema, name))))
        for generation in set(before.values()):
            self._drop_schema(generation)

    def _point(self, schema: str, name: str, generation: str, comments: Mapping[str, str]) -> None:
        source = Table((generation, name))
        view = statements.described_view(
            Table((schema, name)),
            {column: comments.get(column) for column in self.columns(source)},
            f"{comments['']} Stored in {generation}. {MARK}",
            self.render("sources/everything", source=source),
        )
        self.execute("", view)

    def _comments(self, schema: str) -> dict[str, str]:
        with _translated("catalog"):
            catalog = self.session.catalog
            tables = catalog.listTables(schema) if catalog.databaseExists(schema) else []
            return {
                table.name: table.description or "" for table in tables if not table.isTemporary
            }

    def _drop_schema(self, schema: str) -> None:
        if schema:
            self.execute("", statements.drop("SCHEMA", Table((schema,)), cascade=True))

    def _reserve(self, kind: Kind, name: str) -> Table:
        table = super()._reserve(kind, name)
        if kind == "TABLE":
            # Written to the warehouse, a table has no lineage, and a size that Spark can plan by.
            del self._scratch[table]
            self._scratch[table := Table((self.generation, *table.parts))] = kind
        return table

    def _sql(self, step: str, sql: str) -> Any:
        with _translated(step):
            return self.session.sql(sql)

    def _run(self, step: str, sql: str) -> tuple[list[str], list[tuple[Any, ...]]]:
        with _translated(step or sql.split()[0]):
            frame = self.session.sql(sql)
            return frame.columns, list(map(tuple, frame.collect())) if frame.columns else []

    def _store(self, kind: Kind, table: Table, step: str, query: str) -> Any:
        self.execute(step, statements.create(kind, table, query, temporary=kind == "VIEW"))
        return (
            (lambda: self.row("model/count_rows", source=table).row_count) if kind == "TABLE" else 0
        )

    def _discard(self, kind: Kind, table: Table) -> None:
        with suppress(SqlminerError):
            self.execute("", statements.drop(kind, table))


class _Publisher(Publisher):
    def __init__(self, db: Spark) -> None:
        self.db = db
        self.comments: dict[str, Mapping[str, str]] = {}

    def publish(
        self, kind: Kind, name: str, step: str, comments: Mapping[str, str], **bindings: Any
    ) -> Table:
        table = Table((self.db.generation, name))
        self.db.execute(step, statements.create(kind, table, self.db.render(step, **bindings)))
        if not name.startswith("_") or name in _READ_BY_PYTHON:
            self.comments[name] = comments
        return table


@contextmanager
def _translated(step: str) -> Iterator[None]:
    from py4j.protocol import Py4JError
    from pyspark.errors import PySparkException

    try:
        yield
    except (PySparkException, Py4JError) as error:
        raise QueryError(
            step, re.split(r"\n\tat |\nJVM stacktrace|;\n", str(error))[0][:2000]
        ) from error

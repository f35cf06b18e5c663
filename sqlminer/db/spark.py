"""Spark as the database, classic or through Spark Connect.

Spark has no transactions. So a run works in a schema of its own, and the model's schema holds only
views onto one such schema, which are switched when the run has succeeded.
"""

import re
import secrets
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from sqlminer.db.base import MARK, Database, Kind, Publish
from sqlminer.db.secrets import MASK, masked, scrubbed
from sqlminer.db.steps import ANY, Call, Rows, Topic
from sqlminer.db.values import Column, Table, Verbatim, parenthesised
from sqlminer.errors import QueryError, SqlminerError

SPARK = Topic("spark")
_TYPES = {"string": "VARCHAR", "int": "INTEGER", "timestamp": "TIMESTAMP WITH TIME ZONE"}
_TYPES |= {"timestamp_ntz": "TIMESTAMP", "void": '"NULL"', "binary": "BLOB"}
_GENERATION = re.compile(r"Stored in (\w+)\. " + re.escape(MARK) + "$")


def is_session(con: object) -> bool:
    return type(con).__module__.startswith("pyspark.") and type(con).__name__ == "SparkSession"


def connect(url: str) -> Any:
    """A session: through Spark Connect for sc://..., otherwise with that master."""
    place, *settings = url.split(";")
    if not url.startswith("sc://") and (settings or masked(url) != url):  # Java would print it
        raise SqlminerError("A Spark Connect address is sc://HOST:PORT/;NAME=VALUE.")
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
        reason = str(error)
    for setting in filter(None, settings):  # a misspelt token is as secret as any
        reason = reason.replace(setting, MASK)
    raise SqlminerError(f"Cannot reach Spark at {masked(place)}: {scrubbed(reason, url)}")


class Spark(Database):
    dialect = "spark"
    reads_files = False
    distributed = True
    has_recursion = False  # it cannot group inside one

    def __init__(self, session: Any) -> None:
        super().__init__()
        self.session = session
        self.generation = ""

    @contextmanager
    def mining(self, schema: str, uses_time: bool) -> Iterator[None]:
        """The schema and the settings of one run. The schema goes unless a model now lives in it."""
        self.generation = f"{schema}_{secrets.token_hex(4)}"
        with ExitStack() as undo:
            if uses_time:  # Spark cuts times in the session's zone, which may skip an hour
                zone = "spark.sql.session.timeZone"
                undo.callback(self.session.conf.set, zone, self.session.conf.get(zone))
                self.session.conf.set(zone, "UTC")
            self.run(SPARK.create_schema(name=Table((self.generation,))))
            undo.callback(lambda: self._drop_schema(self.generation))
            with self.scratch():
                yield

    def relation(self, call: Call) -> Any:
        with translated(str(call.step)):
            return self.session.sql(self.render(call))

    def columns(self, rows: Rows) -> dict[str, str]:
        with translated("columns"):
            types = self.relation(ANY.everything(source=rows)).dtypes
        return {name: _as_in_duckdb(type) for name, type in types}

    def register(self, data: Any) -> Table:
        table = self._reserve("VIEW", "frame")
        with translated("frame"):
            frame = data if hasattr(data, "sparkSession") else self.session.createDataFrame(data)
            frame.createTempView(table.parts[0])
        return table

    def user_expression(self, text: str, option: str) -> Verbatim:
        return parenthesised(text)

    def user_query(self, text: str) -> Verbatim:
        return parenthesised(text.rstrip().removesuffix(";"))

    def table_names(self) -> list[str]:
        return list(self._comments(self.session.catalog.currentDatabase()))

    def objects(self, schema: str) -> dict[str, tuple[Kind, bool]]:
        return {
            name: ("VIEW", text.endswith(MARK)) for name, text in self._comments(schema).items()
        }

    @contextmanager
    def publishing(self, schema: str, replacing: Collection[str]) -> Iterator[Publish]:
        published: dict[str, Mapping[str, str]] = {}

        def publish(kind: Kind, name: str, call: Call, comments: Mapping[str, str]) -> Table:
            if name == "_run" or not name.startswith("_"):
                published[name] = comments
            self._create(kind, table := Table((self.generation, name)), call)
            return table

        yield publish
        self.run(SPARK.create_schema(name=Table((schema,))))
        texts = self._comments(schema).items()
        before = {name: found[1] for name, text in texts if (found := _GENERATION.search(text))}
        try:
            for name, comments in published.items():
                self._point(schema, name, self.generation, comments)
        except BaseException:
            for name, comments in published.items():
                if name in before:
                    self._point(schema, name, before[name], comments)
                else:
                    self._discard([("VIEW", Table((schema, name)))])
            raise
        self.generation = ""
        self._discard(
            [("VIEW", Table((schema, name))) for name in before.keys() - published.keys()]
        )
        for generation in set(before.values()):
            self._drop_schema(generation)

    def home(self, schema: str) -> str:
        found = _GENERATION.search(self._comments(schema).get("_run", ""))
        return found[1] if found else schema

    def _point(self, schema: str, name: str, generation: str, comments: Mapping[str, str]) -> None:
        source = Table((generation, name))
        columns = tuple(
            Verbatim(self.render(SPARK.column(name=Column(column), text=comments.get(column))))
            for column in self.columns(source)
        )
        text = f"{comments['']} Stored in {generation}. {MARK}"
        self.run(SPARK.point(name=Table((schema, name)), columns=columns, text=text, source=source))

    def _comments(self, schema: str) -> dict[str, str]:
        with translated("catalog"):
            catalog = self.session.catalog
            tables = catalog.listTables(schema) if catalog.databaseExists(schema) else []
            return {
                table.name: table.description or "" for table in tables if not table.isTemporary
            }

    def _drop_schema(self, schema: str) -> None:
        if schema:
            self.run(SPARK.drop_schema(name=Table((schema,))))

    def _reserve(self, kind: Kind, name: str) -> Table:
        table = super()._reserve(kind, name)
        if kind == "TABLE":
            # Written to the warehouse, a table has no lineage, and a size that Spark can plan by.
            del self._scratch[table]
            self._scratch[table := Table((self.generation, *table.parts))] = kind
        return table

    def _run(self, step: str, sql: str) -> tuple[list[str], list[tuple[Any, ...]]]:
        with translated(step):
            frame = self.session.sql(sql)
            return frame.columns, list(map(tuple, frame.collect())) if frame.columns else []

    def _create(self, kind: str, name: Table, call: Call) -> None:
        query = Verbatim(self.render(call))
        self.run(SPARK.create(kind=Verbatim(kind), name=name, query=query), about=call)

    def _store(self, kind: Kind, table: Table, call: Call) -> Callable[[], int]:
        self._create("TEMPORARY VIEW" if kind == "VIEW" else kind, table, call)
        return lambda: self.count(table)

    def _discard(self, tables: list[tuple[Kind, Table]]) -> None:
        for kind, table in tables:
            with suppress(SqlminerError):
                self.run(SPARK.drop(kind=Verbatim(kind), name=table))


def _as_in_duckdb(type: str) -> str:
    bare = type.partition(" collate ")[0]
    return "[]" if type.startswith("array") else _TYPES.get(bare, type.upper())


@contextmanager
def translated(step: str) -> Iterator[None]:
    from py4j.protocol import Py4JError
    from pyspark.errors import PySparkException

    try:
        yield
    except (PySparkException, Py4JError) as error:
        raise QueryError(
            step, re.split(r"\n\tat |\nJVM stacktrace|;\n", str(error))[0][:2000]
        ) from error

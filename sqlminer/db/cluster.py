"""Spark for the steps that read baskets, and a DuckDB on the driver for all others.

A statement costs Spark a third of a second however few its rows, and most steps read only tables the
size of the catalogue. So a step runs where its tables are. If some are on each side, the driver's
are sent to Spark.
"""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from sqlminer.db.base import Kind, Publish
from sqlminer.db.duck import DuckDB
from sqlminer.db.spark import Spark, translated
from sqlminer.db.steps import ANY, Call, Rows, named_in
from sqlminer.db.values import Alias, Column, Table, Verbatim

#: What `run.source_db` says of a model that was mined here.
SOURCE = "Spark"


class Cluster(Spark):
    def __init__(self, session: Any, driver: DuckDB, in_catalog: bool) -> None:
        """The model is made in the driver's DuckDB. If it is to be `in_catalog`, Spark gets a copy."""
        super().__init__(session)
        self.driver, self.in_catalog, self.show_sql = driver, in_catalog, driver.show_sql
        self.has_recursion = not in_catalog
        self._published: set[Table] = set()
        self._users_sql: set[Verbatim] = set()
        #: Spark's name for each of the driver's tables that it has a copy of.
        self._copies: dict[Table, Table] = {}
        #: The types that gathered tables had in Spark. Arrow does not carry a collation.
        self._types: dict[Table, Any] = {}

    def table(self, call: Call) -> Table:
        return self.driver.table(call) if self._is_local(call) else super().table(call)

    def view(self, call: Call) -> Table:
        return self.driver.view(call) if self._is_local(call) else super().view(call)

    def read(self, call: Call, stand_in: Call | None = None) -> Table:
        return super().table(call)

    def gather(self, call: Call) -> Table:
        if self._is_local(call):
            return self.driver.table(call)
        with translated(str(call.step)):
            frame = self.session.sql(self._shown(call, call))
            rows = self.driver.register(frame.toArrow())
        table = self.driver.table(ANY.everything(source=rows))
        self.driver.drop(rows)
        self._types[table] = frame.schema
        return table

    def run(self, call: Call, about: Call | None = None) -> tuple[list[str], list[tuple[Any, ...]]]:
        return (self.driver.run if self._is_local(call) else super().run)(call, about)

    def columns(self, rows: Rows) -> dict[str, str]:
        rows = next((table for table, copy in self._copies.items() if copy == rows), rows)
        return (self.driver.columns if self._is_local(rows) else super().columns)(rows)

    def arrow(self, call: Call) -> Any:
        """Only for the driver's own tables."""
        return self.driver.arrow(call)

    def register(self, data: Any) -> Table:
        import pyarrow

        is_arrow = isinstance(data, pyarrow.Table)
        return (self.driver.register if is_arrow else super().register)(data)

    def user_expression(self, text: str, option: str) -> Verbatim:
        self._users_sql.add(sql := super().user_expression(text, option))
        return sql

    def user_query(self, text: str) -> Verbatim:
        self._users_sql.add(sql := super().user_query(text))
        return sql

    def source_home(self) -> str:
        return SOURCE

    def drop(self, *tables: object) -> None:
        self.driver.drop(*tables)
        self._copies = {table: copy for table, copy in self._copies.items() if copy not in tables}
        super().drop(*tables)

    def render(
        self, call: Call, renamed: Mapping[Table, Table] | None = None, as_view: bool = False
    ) -> str:
        """For Spark, which is first sent those of the driver's tables that it lacks."""
        for table in named_in(call, Table):
            if self._has(table) and table not in self._copies:
                self._copies[table] = super().register(self._as_frame(table))
        return super().render(call, self._copies, as_view)

    @contextmanager
    def publishing(self, schema: str, replacing: Collection[str]) -> Iterator[Publish]:
        made: list[tuple[Table, Kind, str, Call, Mapping[str, str]]] = []

        def publish(kind: Kind, name: str, call: Call, comments: Mapping[str, str]) -> Rows:
            local = call if self._is_local(call) else ANY.everything(source=self.gather(call))
            table = in_duckdb(kind, name, local, comments)
            assert isinstance(table, Table)
            self._published.add(table)
            copied = ANY.everything(source=table) if kind == "TABLE" else call
            made.append((table, kind, name, copied, comments))
            return table

        with self.driver.publishing(schema, replacing) as in_duckdb:
            yield publish
        if self.in_catalog:
            with super().publishing(schema, replacing) as in_spark:
                for table, *definition in made:
                    self._copies[table] = in_spark(*definition)  # type: ignore[arg-type, assignment]

    def _has(self, table: Table) -> bool:
        return table in self._published or self.driver.is_scratch(table)

    def _is_local(self, rows: Rows) -> bool:
        """The user's own SQL is in Spark's dialect."""
        is_ours = self._users_sql.isdisjoint(named_in(rows, Verbatim))
        return is_ours and all(map(self._has, named_in(rows, Table)))

    def _as_frame(self, table: Table) -> Any:
        from pyspark.sql.pandas.types import from_arrow_schema

        # DuckDB's sums of whole numbers are HUGEINT, which Arrow would make decimals.
        columns = tuple(
            Alias(ANY.bigint(column=Column(name)) if type == "HUGEINT" else Column(name), name)
            for name, type in self.driver.columns(table).items()
        )
        rows = self.driver.arrow(ANY.project(source=table, columns=columns))
        types = self._types.get(table) or from_arrow_schema(rows.schema, prefer_timestamp_ntz=True)
        with translated("frame"):
            # PySpark fails on a nested column that has no chunk at all.
            return self.session.createDataFrame(
                rows if len(rows) else rows.schema.empty_table(), types
            )

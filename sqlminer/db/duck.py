"""DuckDB as the database: scratch in TEMP tables, the model in one transaction."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from functools import cached_property
from math import ceil
from pathlib import Path
from typing import Any

import duckdb

from sqlminer.db import limits, settings, user_sql
from sqlminer.db.base import MARK, Database, Kind, Publish
from sqlminer.db.failures import translated
from sqlminer.db.publisher import SchemaPublisher
from sqlminer.db.steps import ANY, Call, Rows, Topic
from sqlminer.db.values import Column, Table, Verbatim
from sqlminer.errors import QueryError, SqlminerError

DUCKDB = Topic("duckdb")
Connection = duckdb.DuckDBPyConnection
Relation = duckdb.DuckDBPyRelation

# Measured peak of a window and a list aggregate over one row, with room for the rest of the run.
_BYTES_PER_SLICED_ROW = 200


class DuckDB(Database):
    dialect = "duckdb"

    def __init__(self, con: Connection) -> None:
        super().__init__()
        self.con = con
        self._registered: set[Table] = set()
        self._shared: ExitStack | None = None

    @cached_property
    def catalog(self) -> str:
        """The database that holds, or will hold, the model."""
        return next(name for name, database in self.databases().items() if database.is_current)

    def databases(self) -> dict[str, Any]:
        return {row.name: row for row in self.rows(DUCKDB.databases())}

    def register(self, data: object) -> Table:
        self._registered.add(table := self._reserve("VIEW", "frame"))
        with translated("frame"):
            self.con.register(table.parts[0], data)
        return table

    def relation(self, call: Call) -> Relation:
        with translated(str(call.step)):
            return self.con.sql(self.render(call))

    def arrow(self, call: Call) -> Any:
        import pyarrow

        with translated(str(call.step)):
            return pyarrow.table(self.con.sql(self._shown(call, call)))

    def stream(self, call: Call, rows: int) -> Any:
        with translated(str(call.step)):
            return self.con.sql(self._shown(call, call)).arrow(rows)

    def batches(self, call: Call, rows: int, streamed: bool) -> Iterator[Any]:
        """In Arrow batches of some rows. Whole results are made on all cores; streams are not."""
        with translated(str(call.step)):
            if streamed:
                yield from self.stream(call, rows)
            else:
                relation = self.con.sql(self._shown(call, call))
                fetch = getattr(relation, "to_arrow_table", None) or relation.fetch_arrow_table
                whole = fetch(rows).to_batches()
                yield from (whole.pop() for _ in range(len(whole)))

    def is_stored(self, rows: Rows) -> bool:
        try:
            self.relation(ANY.project(source=rows, columns=Column("rowid")))
        except QueryError:
            return False
        return True

    def snapshot(self) -> AbstractContextManager[None]:
        return self.transaction()

    def result(self, call: Call) -> Relation:
        """A step's rows, as a relation that outlives the scratch space."""
        return self.con.from_arrow(self.arrow(call))

    def columns(self, rows: Rows) -> dict[str, str]:
        relation = self.relation(ANY.everything(source=rows))
        return dict(zip(relation.columns, map(str, relation.types), strict=True))

    @property
    def in_transaction(self) -> bool:
        """Two statements share a transaction id only inside an open transaction."""
        return len({self.row(DUCKDB.transaction()).id for _ in range(2)}) == 1

    @property
    def resources(self) -> tuple[int, int]:
        """DuckDB's memory limit in bytes, and its number of threads."""
        return settings.resources(self.con)

    def share_with_kernel(self) -> tuple[int, int]:
        """The kernel's memory and threads. The memory is half of DuckDB's limit, which DuckDB does
        without for as long as a scratch table made now would last.
        """
        if self._shared is None:
            try:
                self._shared = limits.halve_memory(self.con)
            except SqlminerError:  # its settings are locked, or it holds more and cannot spill
                memory, threads = self.resources
                return memory // 2, threads
        return self.resources

    @contextmanager
    def scratch(self, only_on_failure: bool = False) -> Iterator[None]:
        kept = self._shared
        try:
            with super().scratch(only_on_failure):
                yield
            if only_on_failure:
                kept = self._shared
        finally:
            if self._shared and self._shared is not kept:
                self._shared.close()
                self._shared = None

    def slices(self, rows: int) -> int:
        memory, threads = self.resources
        # A million rows a thread keep the joins in the processor's cache.
        return ceil(rows / min(memory / _BYTES_PER_SLICED_ROW, 1_000_000 * max(2, threads)))

    def memory(self) -> int:
        return self.resources[0]

    def has_room(self, size: int) -> bool:
        return size < min(self.memory() // 4, 2**30)

    @contextmanager
    def checking_keys(self, table: Table, problem: str) -> Iterator[None]:
        if table.rows < 50_000:
            with super().checking_keys(table, problem):
                yield
            return
        import numpy

        # NumPy sorts integers several times faster than DuckDB groups them, and on a spare core.
        keys = self.arrow(ANY.project(source=table, columns=Column("key")))["key"]
        with ThreadPoolExecutor(1) as pool:
            distinct = pool.submit(lambda: numpy.diff(numpy.sort(keys)).all())
            yield
        if not distinct.result():
            raise SqlminerError(problem)

    def counting_in_arrays(self) -> AbstractContextManager[None]:
        # Only here: for other aggregates, arrays of this size cost more than they save.
        return settings.for_session(self.con, {}, {"perfect_ht_threshold": "22"})

    def session(self, **tuning: str) -> AbstractContextManager[None]:
        """Within it, our SQL means what it says."""
        tuning["python_enable_replacements"] = "false"  # or a missing table may match a variable
        if not duckdb.__version__.startswith("1.") and self.in_transaction:
            # A misspelt column should not cost the caller their transaction.
            tuning["current_transaction_invalidation_policy"] = "SYNTACTIC_ERRORS_DO_NOT_INVALIDATE"
        return settings.for_session(self.con, settings.MEANINGS | settings.HANDOVER, tuning)

    @contextmanager
    def working(self, **tuning: str) -> Iterator[None]:
        with self.session(**tuning), self.scratch():
            yield

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing; inside the caller's transaction, that is for the caller to decide."""
        if self.in_transaction:
            yield
            return
        self._run("BEGIN", "BEGIN")
        try:
            yield
            self._run("COMMIT", "COMMIT")
        except BaseException:
            with suppress(duckdb.Error):  # a failed COMMIT has rolled back already
                self.con.rollback()
            raise

    def user_expression(self, text: str, option: str) -> Verbatim:
        return user_sql.expression(text, option)

    def user_query(self, text: str) -> Verbatim:
        return user_sql.query(text)

    def table_names(self) -> list[str]:
        return [row.name for row in self.rows(DUCKDB.tables())]

    def place(self, *names: str) -> Table:
        return Table((self.catalog, *names))

    def enter(self, name: str) -> str:
        """The schema that `name` means. As `database.schema`, it also makes that database ours."""
        for catalog in self.databases() if "." in name else ():
            if name.lower().startswith(catalog.lower() + "."):
                self.catalog = catalog
                return name[len(catalog) + 1 :]
        return name

    def objects(self, schema: str) -> dict[str, tuple[Kind, bool]]:
        rows = self.rows(DUCKDB.objects(catalog=self.catalog, schema=schema))
        return {row.name: (row.kind, (row.comment or "").endswith(MARK)) for row in rows}

    def source_file(self) -> str | None:
        path = next(each.path for each in self.databases().values() if each.is_current)
        return str(Path(path).absolute()) if path else None

    def source_home(self) -> str | None:
        """The database in which the source's names resolve, if that is not the model's."""
        if self.foreign:
            return self.foreign.where.name
        return None if self.databases()[self.catalog].is_current else self.source_file()

    def check_writable(self, advice: str = "Store the result in another with out=.") -> None:
        if self.databases()[self.catalog].readonly:
            raise SqlminerError(f"The database {self.catalog!r} is read-only. {advice}")

    def drop_model(self, schema: str, names: Collection[str]) -> None:
        """Drop our objects, and their schema if nothing else is in it."""
        with self.transaction():
            self._drop_ours(schema, names)
            if not self.rows(DUCKDB.contents(catalog=self.catalog, schema=schema)):
                self.run(DUCKDB.drop(kind=Verbatim("SCHEMA"), name=self.place(schema)))

    @contextmanager
    def publishing(self, schema: str, replacing: Collection[str]) -> Iterator[Publish]:
        with self.transaction():
            self.run(DUCKDB.create_schema(name=self.place(schema)))
            self._drop_ours(schema, replacing)
            yield (publisher := SchemaPublisher(self, schema))
            publisher.comment()

    def run_quietly(self, calls: Iterable[Call]) -> None:
        """For statements that are no step of the method, and that --show-sql leaves out."""
        if sql := ";\n".join(map(self.render, calls)):
            self._run(sql.split()[0], sql)

    def _drop_ours(self, schema: str, names: Collection[str]) -> None:
        self.run_quietly(
            DUCKDB.drop(kind=Verbatim(kind), name=self.place(schema, name))
            for name, (kind, ours) in self.objects(schema).items()
            if ours and name.lower() in names
        )

    def _run(self, step: str, sql: str) -> tuple[list[str], list[tuple[Any, ...]]]:
        with translated(step):
            self.con.execute(sql)
            return [column[0] for column in self.con.description or ()], self.con.fetchall()

    def create(
        self, kind: str, name: Table, call: Call, renamed: Mapping[Table, Table] | None = None
    ) -> int:
        query = Verbatim(self.render(call, renamed, as_view=kind == "VIEW"))
        _, made = self.run(DUCKDB.create(kind=Verbatim(kind), name=name, query=query), about=call)
        return int(made[0][0]) if made else 0

    def _store(self, kind: Kind, table: Table, call: Call) -> int:
        return self.create(f"TEMPORARY {kind}", table, call)

    def _keep(self, table: Table, call: Call) -> int:
        return self.create("TABLE", table, call)

    def _discard(self, tables: list[tuple[Kind, Table]]) -> None:
        # In an aborted transaction this fails, and the caller's rollback does the job.
        with suppress(duckdb.Error, SqlminerError):
            for table in self._registered.intersection(table for _, table in tables):
                self.con.unregister(table.parts[0])
            self.run_quietly(DUCKDB.drop(kind=Verbatim(kind), name=table) for kind, table in tables)


def run_statement(con: Connection, statement: str) -> Relation | None:
    """Run one statement to its end. Its rows, if it has any, no longer depend on the database."""
    with translated("statement"):
        rows = con.sql(statement)
        if rows is None:
            return None
        import pyarrow

        table = pyarrow.table(rows)
        is_query = duckdb.extract_statements(statement)[-1].type == duckdb.StatementType.SELECT
        # DuckDB 2 reports what a statement changed as a row; DuckDB 1 does not.
        return (
            con.from_arrow(table)
            if is_query or rows.columns not in (["Count"], ["Success"])
            else None
        )

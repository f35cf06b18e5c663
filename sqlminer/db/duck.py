"""DuckDB as the database: scratch in TEMP tables, the model in one transaction."""

import re
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from math import ceil
from pathlib import Path
from typing import Any

import duckdb

from sqlminer.db import statements, user_sql
from sqlminer.db.base import MARK, Database, Publisher
from sqlminer.db.duck_publisher import SchemaPublisher
from sqlminer.db.memory import roundest
from sqlminer.db.statements import Kind
from sqlminer.db.templates import Column, Table, Verbatim
from sqlminer.errors import QueryError, SqlminerError

Connection = duckdb.DuckDBPyConnection
Relation = duckdb.DuckDBPyRelation

# Measured peak of a window and a list aggregate over one row, with room for the rest of the run.
_BYTES_PER_SLICED_ROW = 200


@contextmanager
def translated(step: str) -> Iterator[None]:
    """Turn DuckDB's exceptions into ours."""
    try:
        yield
    except duckdb.InterruptException:
        raise KeyboardInterrupt from None
    except duckdb.Error as error:
        raise explain(step, error) from error
    except RuntimeError as error:
        if "interrupted" in str(error).lower():
            raise KeyboardInterrupt from None
        raise


def explain(step: str, error: duckdb.Error) -> SqlminerError:
    reason = re.split(r"\n+(?:LINE \d+:|Possible (?:fix|solution))", str(error), flags=re.I)[0]
    if isinstance(error, duckdb.OutOfMemoryException):
        return SqlminerError(
            f"Not enough memory or temporary disk space for step {step}. Raise --memory-limit, "
            f"lower --threads or raise the support.\n{reason}"
        )
    if "No space left" in reason or "File too large" in reason:
        return SqlminerError(f"The disk is full. Free some space, or write elsewhere.\n{reason}")
    return QueryError(step, reason.strip())


class DuckDB(Database):
    dialect = "duckdb"

    def __init__(self, con: Connection, catalog: str | None = None) -> None:
        super().__init__()
        self.con = con
        here = self.row("duckdb/session")
        #: The database that holds, or will hold, the model.
        self.catalog: str = catalog or here.catalog
        self._locked = here.locked
        self._registered: set[Table] = set()

    def register(self, name: str, data: object) -> Table:
        """Make a frame, relation or Arrow table readable as a scratch view."""
        table = self._reserve("VIEW", name)
        self._registered.add(table)
        with translated(name):
            self.con.register(table.parts[0], data)
        self.names[name] = table
        return table

    def relation(self, step: str, /, **bindings: Any) -> Relation:
        with translated(step):
            return self.con.sql(self.render(step, **bindings))

    def arrow(self, step: str, /, **bindings: Any) -> Any:
        import pyarrow

        sql = self.render(step, **bindings)
        self._show(step, sql)
        with translated(step):
            return pyarrow.table(self.con.sql(sql))

    def result(self, step: str, /, **bindings: Any) -> Relation:
        """A step's rows, as a relation that outlives the scratch space."""
        return self.con.from_arrow(self.arrow(step, **bindings))

    def describe(self, step: str, /, **bindings: Any) -> dict[str, str]:
        relation = self.relation(step, **bindings)
        return dict(zip(relation.columns, map(str, relation.types), strict=True))

    @property
    def in_transaction(self) -> bool:
        """Two statements share a transaction id only inside an open transaction."""
        return len({self.row("duckdb/session").transaction for _ in range(2)}) == 1

    @property
    def threads(self) -> int:
        return int(self.row("duckdb/session").threads)

    @property
    def memory(self) -> int:
        """The memory limit in bytes."""
        return roundest(self.row("duckdb/session").memory_limit)

    def slices(self, table: Table) -> int:
        # A million rows a thread keep the joins in the processor's cache.
        return ceil(
            table.rows / min(self.memory / _BYTES_PER_SLICED_ROW, 1_000_000 * max(2, self.threads))
        )

    def keys_differ(self, table: Table) -> bool:
        if table.rows < 200_000:
            return super().keys_differ(table)
        import numpy

        # NumPy sorts integers several times faster than DuckDB groups them.
        keys = numpy.sort(self.arrow("sources/project", source=table, columns=Column("key"))["key"])
        return not (keys[1:] == keys[:-1]).any()

    def counting_in_arrays(self) -> AbstractContextManager[None]:
        # Only here: for other aggregates, arrays of this size cost more than they save.
        return self.settings(perfect_ht_threshold=None if self._locked else 22)

    def has_room(self, size: int) -> bool:
        return size < min(self.memory // 4, 2**30)

    @contextmanager
    def settings(self, **values: object) -> Iterator[None]:
        """Change settings for a block, and put them back. None leaves a setting alone."""
        with ExitStack() as undo:
            for name, value in values.items():
                if value is not None:
                    old = self._setting(name)
                    try:
                        self._set(name, str(value))
                    except QueryError as error:
                        raise SqlminerError(f"Cannot set {name}: {error.reason}") from error
                    undo.callback(self._restore, name, old)
            yield

    @contextmanager
    def mining(self, memory_limit: str | None, threads: int | None) -> Iterator[None]:
        """The settings and the scratch space of one run."""
        # No result depends on these, so a connection with a locked configuration does without.
        tuning: dict[str, object] = {
            "preserve_insertion_order": False,
            "python_enable_replacements": False,  # or a missing table may match a local variable
        }
        if self.in_transaction and not duckdb.__version__.startswith("1."):
            # A misspelt column should not cost the caller their transaction.
            tuning["current_transaction_invalidation_policy"] = "SYNTACTIC_ERRORS_DO_NOT_INVALIDATE"
        if self._locked:
            tuning = {}
        with self.settings(**tuning, memory_limit=memory_limit, threads=threads), self.scratch():
            yield

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing; inside the caller's transaction, that is for the caller to decide."""
        if self.in_transaction:
            yield
            return
        self.run("", "BEGIN")
        try:
            yield
            self.run("", "COMMIT")
        except BaseException:
            with suppress(duckdb.Error):  # a failed COMMIT has rolled back already
                self.con.rollback()
            raise

    def user_expression(self, text: str, option: str) -> Verbatim:
        return user_sql.expression(text, option)

    def user_query(self, text: str) -> Verbatim:
        return user_sql.query(text)

    def table_names(self) -> list[str]:
        return [row.name for row in self.rows("duckdb/tables")]

    def place(self, *names: str) -> Table:
        """A schema, or an object in one, in the database that holds the model."""
        return Table((self.catalog, *names))

    def objects(self, schema: str) -> dict[str, tuple[Kind, bool]]:
        rows = self.rows("duckdb/objects", catalog=self.catalog, schema=schema)
        return {row.name: (row.kind, (row.comment or "").endswith(MARK)) for row in rows}

    def source_file(self) -> str | None:
        """The file of the database in which names resolve, if the model goes elsewhere."""
        here = self.row("duckdb/session").catalog
        path = here != self.catalog and self.row("duckdb/database", catalog=here).path
        return str(Path(path).absolute()) if path else None

    def check_writable(self, advice: str = "Store the result in another with out=.") -> None:
        if self.row("duckdb/database", catalog=self.catalog).readonly:
            raise SqlminerError(f"The database {self.catalog!r} is read-only. {advice}")

    def drop_ours(self, schema: str, names: Collection[str]) -> None:
        for name, (kind, ours) in self.objects(schema).items():
            if ours and name.lower() in names:
                self.execute("", statements.drop(kind, self.place(schema, name)))

    def drop_model(self, schema: str, names: Collection[str]) -> None:
        """Drop our objects, and their schema if nothing else is in it."""
        with self.transaction():
            self.drop_ours(schema, names)
            if not self.rows("duckdb/contents", catalog=self.catalog, schema=schema):
                self.execute("", statements.drop("SCHEMA", self.place(schema)))

    @contextmanager
    def publishing(self, schema: str, replacing: Collection[str]) -> Iterator[Publisher]:
        with self.transaction():
            self.execute("", statements.create("SCHEMA", self.place(schema), None))
            self.drop_ours(schema, replacing)
            yield (publisher := SchemaPublisher(self, schema))
            publisher.comment()

    def run_quietly(self, sql: str) -> None:
        """For statements that are no step of the method, and that --show-sql leaves out."""
        self._run("", sql)

    def _run(self, step: str, sql: str) -> tuple[list[str], list[tuple[Any, ...]]]:
        with translated(step or sql.split()[0]):
            self.con.execute(sql)
            return [column[0] for column in self.con.description or ()], self.con.fetchall()

    def _store(self, kind: Kind, table: Table, step: str, query: str) -> int:
        made = self.execute(step, statements.create(kind, table, query, temporary=True))
        return int(made[0][0]) if made else 0

    def _discard(self, kind: Kind, table: Table) -> None:
        # In an aborted transaction this fails, and the caller's rollback does the job.
        with suppress(duckdb.Error):
            if table in self._registered:
                self.con.unregister(table.parts[0])
            else:
                self.con.execute(statements.drop(kind, table).sql(self.dialect))

    def _setting(self, name: str) -> str:
        return str(self._run("", self.render("duckdb/setting", name=name))[1][0][0])

    def _set(self, name: str, value: str) -> None:
        self._run("duckdb/set", self.render("duckdb/set", name=Verbatim(name), value=value))

    def _restore(self, name: str, old: str) -> None:
        with suppress(SqlminerError):  # an aborted transaction accepts no statement
            if name != "memory_limit":
                self._set(name, old)
                return
            # DuckDB shows this limit cut to one decimal, so setting what it showed would lower it.
            self._set(name, f"{roundest(old)} bytes")
            self._run("", "RESET memory_limit")
            if self._setting(name) != old:  # it was not the default
                self._set(name, f"{roundest(old)} bytes")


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

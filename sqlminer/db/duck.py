"""DuckDB as the database: scratch in TEMP tables, the model in one transaction."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from functools import lru_cache
from math import ceil
from pathlib import Path
from typing import Any

import duckdb

from sqlminer.db import statements, templates
from sqlminer.db.base import Database, Publisher
from sqlminer.db.statements import Kind
from sqlminer.db.templates import Column, Table, Verbatim
from sqlminer.errors import QueryError, SqlminerError, listing

Connection = duckdb.DuckDBPyConnection
Relation = duckdb.DuckDBPyRelation

#: Ends the comment of every object that sqlminer made, and may therefore replace.
MARK = "(sqlminer)"

# Measured peak of a window and a list aggregate over one row, with room for the rest of the run.
_BYTES_PER_SLICED_ROW = 200
_UNITS = {"bytes": 1, "KiB": 2**10, "MiB": 2**20, "GiB": 2**30, "TiB": 2**40, "PiB": 2**50}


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
        return _roundest(self.row("duckdb/session").memory_limit)

    def slices(self, rows: int) -> int:
        # A million rows a thread keep the joins in the processor's cache.
        return ceil(
            rows / min(self.memory / _BYTES_PER_SLICED_ROW, 1_000_000 * max(2, self.threads))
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

    def objects(self, schema: str) -> dict[str, tuple[Kind, bool]]:
        """The tables and views in a schema: their kind, and whether sqlminer made them."""
        rows = self.rows("duckdb/objects", catalog=self.catalog, schema=schema)
        return {row.name: (row.kind, (row.comment or "").endswith(MARK)) for row in rows}

    def check_writable(self, advice: str = "Store the result in another with out=.") -> None:
        if self.row("duckdb/database", catalog=self.catalog).readonly:
            raise SqlminerError(f"The database {self.catalog!r} is read-only. {advice}")

    def drop_ours(self, schema: str, names: Collection[str]) -> None:
        for name, (kind, ours) in self.objects(schema).items():
            if ours and name.lower() in names:
                self.execute("", statements.drop(kind, Table((self.catalog, schema, name))))

    @contextmanager
    def publishing(self, schema: str, replacing: Collection[str]) -> Iterator[Publisher]:
        with self.transaction():
            self.execute("", statements.create("SCHEMA", Table((self.catalog, schema)), None))
            self.drop_ours(schema, replacing)
            yield (publisher := SchemaPublisher(self, schema))
            publisher.comment()

    def refuse_to_replace(self, schema: str, names: set[str]) -> None:
        objects = self.objects(schema).items()
        if taken := sorted(
            name for name, (_, ours) in objects if not ours and name.lower() in names
        ):
            raise SqlminerError(
                f"Schema {schema!r} has {listing(taken)}, which sqlminer did not make and will "
                "not replace. Choose another name."
            )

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
            self._set(name, f"{_roundest(old)} bytes")
            self._run("", "RESET memory_limit")
            if self._setting(name) != old:  # it was not the default
                self._set(name, f"{_roundest(old)} bytes")


def _roundest(shown: str) -> int:
    """The roundest number of bytes that DuckDB would show like this: 4 GB for '3.7 GiB'."""
    amount, _, unit = shown.partition(" ")
    if unit not in _UNITS:
        return 2**62
    least = ceil(float(amount) * _UNITS[unit])
    if amount.endswith((".0", ".5")):
        return least
    steps: list[int] = [10**zeros for zeros in range(18, -1, -1)]
    rounded_up = (-(-least // step) * step for step in steps)
    return next(size for size in rounded_up if size < least + _UNITS[unit] / 10)


class SchemaPublisher(Publisher):
    def __init__(self, db: DuckDB, schema: str) -> None:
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
        db, table = self.db, Table((self.db.catalog, self.schema, name))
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
            if isinstance(value, Table) and value.parts[:-1] == (self.db.catalog, self.schema)
        }


@lru_cache(maxsize=2048)
def _comment(kind: Kind, table: Table, text: str, column: str | None) -> str:
    return statements.comment(kind, table, text, column).sql("duckdb", copy=False)


def expression(text: str, option: str) -> Verbatim:
    """The user's own SQL expression, once DuckDB agrees that it is exactly one."""
    try:
        duckdb.SQLExpression(text + "\n")
    except duckdb.Error as error:
        raise SqlminerError(f"{option} is not an SQL expression: {text}\n{error}") from error
    return templates.parenthesised(text)


def query(text: str) -> Verbatim:
    """The user's own query, once DuckDB agrees that it is exactly one SELECT."""
    try:
        parsed = duckdb.extract_statements(text)
    except duckdb.Error as error:
        raise SqlminerError(f"The source is not a valid query.\n{error}") from error
    if len(parsed) != 1 or parsed[0].type != duckdb.StatementType.SELECT:
        raise SqlminerError("The source must be a single SELECT.")
    ends = [at for at, _ in duckdb.tokenize(text) if text.encode()[at : at + 1] == b";"]
    return templates.parenthesised(text.encode()[: min(ends, default=None)].decode())

"""PostgreSQL, through Arrow's ADBC driver. No message from here holds a password."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from types import SimpleNamespace as Row
from typing import Any

from sqlminer.db.foreign import FOREIGN, Address, Transaction
from sqlminer.db.render import Renderer
from sqlminer.db.secrets import scrubbed
from sqlminer.db.steps import Call
from sqlminer.db.values import Table
from sqlminer.errors import QueryError, SqlminerError

_LOCK_NOT_AVAILABLE = "55P03"
#: Older drivers write a DECIMAL such as 19.99 as 1999.
_OLDEST_DRIVER = (1, 12)


class PostgreSQL(Transaction):
    def begin(self, writing: bool) -> None:
        if not writing:
            self.run(FOREIGN.read_only())
        self.run(FOREIGN.plain_strings(), FOREIGN.utf8())

    def run(self, *calls: Call) -> None:
        for call in calls:
            with self.connection.cursor() as cursor:
                cursor.adbc_statement.set_sql_query(Renderer("duckdb").statement(call))
                self._waiting(cursor.adbc_statement.execute_update)

    @contextmanager
    def stream(self, call: Call) -> Iterator[Any]:
        with _explained(self.where), self.connection.cursor() as cursor:
            self._waiting(cursor.execute, Renderer("duckdb").statement(call))
            yield cursor.fetch_record_batch()

    def names(self, call: Call) -> list[str]:
        """PostgreSQL tells them even to one who may read only some."""
        try:
            with _explained(self.where), self.connection.cursor() as cursor:
                query = Renderer("duckdb").statement(call)
                return list(self._waiting(cursor.adbc_execute_schema, query).names)
        except SqlminerError:
            self._start_again(writing=False)
            raise

    def rows(self, call: Call) -> list[Row]:
        with self.stream(call) as batches:
            return [Row(**row) for row in batches.read_all().to_pylist()]

    def locked(self, tables: tuple[Table, ...]) -> bool:
        """Takes the tables, unless another session has one. Then a new transaction starts."""
        from adbc_driver_manager import Error

        try:
            self.run(FOREIGN.lock(names=tables))
        except Error as error:
            if error.sqlstate != _LOCK_NOT_AVAILABLE:
                raise
            self._start_again(writing=True)
            return False
        return True

    def append(self, schema: str, table: str, batches: Any) -> None:
        with self.connection.cursor() as cursor:
            cursor.adbc_ingest(table, batches, "append", db_schema_name=schema)

    def _start_again(self, writing: bool) -> None:
        self.connection.rollback()
        self.begin(writing)

    def _cancel(self) -> None:
        self.connection.adbc_cancel()


@contextmanager
def connected(where: Address, writing: bool = False) -> Iterator[PostgreSQL]:
    """What is written is committed if the block succeeds."""
    driver = _driver()
    with _explained(where):
        connection = driver.connect(where.uri)
    try:
        with _explained(where, only_the_drivers=True):
            server = PostgreSQL(where, connection)
            server.begin(writing)
            yield server
            if writing:
                connection.commit()
    finally:
        with suppress(driver.Error):  # it may be lost already
            connection.close()


def _driver() -> Any:
    oldest = ".".join(map(str, _OLDEST_DRIVER))
    advice = f'Run: pip install "adbc-driver-postgresql>={oldest}" (sqlminer\'s extra [postgresql])'
    try:
        version = import_module("adbc_driver_postgresql").__version__
        driver = import_module("adbc_driver_postgresql.dbapi")
    except ImportError:
        raise SqlminerError(f"This needs a driver. {advice}") from None
    if tuple(map(int, re.findall(r"\d+", version)[:2])) < _OLDEST_DRIVER:
        raise SqlminerError(
            f"adbc-driver-postgresql {version} is too old: it writes wrong decimals. {advice}"
        )
    return driver


@contextmanager
def _explained(where: Address, only_the_drivers: bool = False) -> Iterator[None]:
    """A stream's errors come through whoever reads it: Arrow or DuckDB."""
    from adbc_driver_manager import Error

    caught = (Error,) if only_the_drivers else (Error, OSError, QueryError, ValueError)
    try:
        yield
        return
    except caught as error:
        reason = error.reason if isinstance(error, QueryError) else str(error)
    reason = scrubbed(reason, where.uri)
    reason = re.split(r"\n(?:LINE \d|Query was|query was)|\. SQLSTATE", reason)[0]
    reason = re.sub(r"^.*?\[libpq\] (Failed to \w+( query)?: )?(ERROR: +)?", "", reason).strip()
    if "used by a view" in reason:
        reason += "\nThat column now has another type. Drop the view, export, and make it again."
    elif "password" in reason and where.name == where.uri:
        reason += "\nsqlminer stores no password. Set PGPASSWORD, or add one to ~/.pgpass."
    raise SqlminerError(f"{where.name}: {reason}")

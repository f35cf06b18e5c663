"""PostgreSQL and SQLite, through Arrow's ADBC drivers. No message from here holds a password."""

import os
import re
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace as Row
from typing import Any, Literal
from urllib.parse import unquote

from sqlminer.db import locks
from sqlminer.db.render import Renderer
from sqlminer.db.steps import Call, Topic
from sqlminer.db.values import Table
from sqlminer.errors import QueryError, SqlminerError

FOREIGN = Topic("foreign")
_LOCK_NOT_AVAILABLE = "55P03"
_POSTGRESQL = re.compile(r"postgres(ql)?(\+\w+)?://", re.I)
# Up to the last @, in case one is left unescaped; but after a port and a database, a setting may hold one.
_PASSWORD = re.compile(
    r"^(\w+://[^:/@?]*):(?!\d+/[^@?]*\?\w+=)(?:([^/?]*)@(?=[^@]*\?)|(.*)@)", re.S
)
_SECRET_SETTING = re.compile(r"(?<=[?&])(?:ssl)?password=([^&]*)&?", re.I)


@dataclass(frozen=True)
class Address:
    kind: Literal["postgresql", "sqlite"]
    #: Without a password: what is shown and stored.
    name: str
    uri: str = field(repr=False)
    secrets: tuple[str, ...] = field(default=(), repr=False)


def is_server(given: object) -> bool:
    """Whether this names a server, rightly or not. It may hold a password, so it is no file's name."""
    return bool(
        re.search(
            r"^[\w+:]{2,}://|^postgres(ql)?(\+\w+)?:|\b(password|dbname)\s*=", str(given), re.I
        )
    )


def address(given: object) -> Address | None:
    """Where a PostgreSQL URL or a SQLite file is. None for any other file."""
    text = os.fspath(given) if isinstance(given, os.PathLike) else str(given)
    if _POSTGRESQL.match(text):
        uri, found = _POSTGRESQL.sub("postgresql://", text, 1), []
        name = _PASSWORD.sub(lambda m: found.append(m[2] or m[3] or "") or m[1] + "@", uri)  # type: ignore[func-returns-value]
        found += _SECRET_SETTING.findall(name)
        # libpq may quote the piece of a password that it took for a host or a port.
        parts = {
            part
            for secret in found
            for part in (secret, unquote(secret), *re.split("[@/?:]", secret))
        }
        secrets = tuple(sorted(filter(None, parts), key=len, reverse=True))
        return Address("postgresql", _SECRET_SETTING.sub("", name).rstrip("?&"), uri, secrets)
    text = text.removeprefix("sqlite:///")
    if is_server(text):
        raise SqlminerError(
            "Another database is given as a postgresql:// URL, or as a SQLite or DuckDB file."
        )
    if (file := Path(text).expanduser()).is_file() and locks.database_kind(file) == "SQLite":
        return Address("sqlite", str(file.absolute()), file.absolute().as_uri() + "?mode=ro")
    return None


class Foreign:
    """One transaction."""

    def __init__(self, where: Address, connection: Any) -> None:
        self.where, self.connection = where, connection

    def begin(self, writing: bool) -> None:
        if self.where.kind == "postgresql":
            self.run(*[FOREIGN.read_only()] * (not writing), FOREIGN.plain_strings())

    def start_again(self, writing: bool) -> None:
        self.connection.rollback()
        self.begin(writing)

    def run(self, *calls: Call) -> None:
        for call in calls:
            with self.connection.cursor() as cursor:
                cursor.adbc_statement.set_sql_query(Renderer("duckdb").statement(call))
                self._waiting(cursor.adbc_statement.execute_update)

    @contextmanager
    def stream(self, call: Call) -> Iterator[Any]:
        with explained(self.where), self.connection.cursor() as cursor:
            self._waiting(cursor.execute, Renderer("duckdb").statement(call))
            yield cursor.fetch_record_batch()

    def names(self, call: Call) -> list[str]:
        """A query's columns. PostgreSQL tells them even to one who may read only some."""
        if self.where.kind == "sqlite":
            with self.stream(call) as batches:
                return list(batches.schema.names)
        with explained(self.where), self.connection.cursor() as cursor:
            query = Renderer("duckdb").statement(call)
            return list(self._waiting(cursor.adbc_execute_schema, query).names)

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
            self.start_again(writing=True)
            return False
        return True

    def append(self, schema: str, table: str, batches: Any) -> None:
        with self.connection.cursor() as cursor:
            cursor.adbc_ingest(table, batches, "append", db_schema_name=schema)

    def _waiting(self, ask: Callable[..., Any], *arguments: object) -> Any:
        """In a thread of its own, since no signal is handled while the driver waits."""
        with ThreadPoolExecutor(1) as pool:
            answer = pool.submit(ask, *arguments)
            try:
                return answer.result()
            finally:
                if not answer.done() and self.where.kind == "postgresql":
                    self.connection.adbc_cancel()


@contextmanager
def connected(where: Address, writing: bool = False) -> Iterator[Foreign]:
    """What is written is committed if the block succeeds."""
    try:
        driver = import_module(f"adbc_driver_{where.kind}.dbapi")
    except ImportError:
        raise SqlminerError(
            f"This needs a driver. Run: pip install adbc-driver-{where.kind} (sqlminer's extra [{where.kind}])"
        ) from None
    with explained(where):
        connection = driver.connect(where.uri)
    try:
        with explained(where, only_the_drivers=True):
            foreign = Foreign(where, connection)
            foreign.begin(writing)
            yield foreign
            if writing:
                connection.commit()
    finally:
        with suppress(driver.Error):  # it may be lost already
            connection.close()


@contextmanager
def explained(where: Address, only_the_drivers: bool = False) -> Iterator[None]:
    """A stream's errors come through whoever reads it: Arrow or DuckDB."""
    from adbc_driver_manager import Error

    caught = (Error,) if only_the_drivers else (Error, OSError, QueryError, ValueError)
    try:
        yield
        return
    except caught as error:
        reason = error.reason if isinstance(error, QueryError) else str(error)
    for secret in where.secrets:
        reason = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", "***", reason)
    reason = re.split(r"\n(?:LINE \d|Query was|query was)|\. SQLSTATE", reason)[0]
    reason = re.sub(
        r"^.*?\[(libpq|SQLite)\] (Failed to \w+( query)?: )?(ERROR: +)?", "", reason
    ).strip()
    if "used by a view" in reason:
        reason += "\nThat column now has another type. Drop the view, export, and make it again."
    elif "password" in reason and not where.secrets:
        reason += "\nsqlminer stores no password. Set PGPASSWORD, or add one to ~/.pgpass."
    raise SqlminerError(f"{where.name}: {reason}")

"""DuckDB's settings: reading and changing them, and those that must not change a result."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from math import ceil

import duckdb

from sqlminer.db.failures import translated
from sqlminer.db.render import Renderer
from sqlminer.db.steps import Topic
from sqlminer.db.values import Verbatim
from sqlminer.errors import QueryError, SqlminerError

DUCKDB = Topic("duckdb")
Connection = duckdb.DuckDBPyConnection

#: What our SQL means depends on these. Each has its default, as DuckDB shows it.
MEANINGS = {
    "integer_division": "false",
    "default_order": "ASCENDING",
    "default_null_order": "NULLS_LAST",
    "default_collation": "",
    "ieee_floating_point_ops": "true",
    "disable_timestamptz_casts": "false",
}
#: And what reaches Python on these.
HANDOVER = {
    "Calendar": "gregorian",
    "errors_as_json": "false",
    "arrow_lossless_conversion": "false",
    "arrow_large_buffer_size": "false",
    "arrow_output_version": "1.0",
}
_UNITS = {"bytes": 1, "KiB": 2**10, "MiB": 2**20, "GiB": 2**30, "TiB": 2**40, "PiB": 2**50}
_SQL = Renderer("duckdb")


def read(con: Connection, *names: str) -> dict[str, str]:
    values = tuple(DUCKDB.setting(name=name) for name in names)
    with translated("duckdb.settings"):
        [row] = con.execute(_SQL.statement(DUCKDB.settings(values=values))).fetchall()
    return dict(zip(names, row, strict=True))


@contextmanager
def for_session(
    con: Connection, needed: Mapping[str, str], tuning: Mapping[str, str]
) -> Iterator[None]:
    """Change settings of this connection alone, and put them back. No result depends on `tuning`."""
    before = read(con, "lock_configuration", *needed, *tuning)
    wanted = needed if before["lock_configuration"] == "true" else {**needed, **tuning}
    with ExitStack() as undo:
        for name, value in wanted.items():
            if before[name] != value and (name, before[name]) != ("default_order", "ASC"):
                change(con, name, value, session=name in needed or "transaction" not in name)
                undo.callback(_restore_session, con, name, before[name])
        yield


def _restore_session(con: Connection, name: str, old: str) -> None:
    with (
        suppress(SqlminerError),
        translated("duckdb.reset"),
    ):  # an aborted transaction accepts no statement
        if "transaction" not in name:
            con.execute(_SQL.statement(DUCKDB.reset(name=Verbatim(name), session=True)))
        if read(con, name)[name] != old:  # it was not the database's
            change(con, name, old, session="transaction" not in name)


def resources(con: Connection) -> tuple[int, int]:
    """The memory limit in bytes, and the number of threads."""
    memory, threads = read(con, "memory_limit", "threads").values()
    return in_bytes(memory), int(threads)


def restore(con: Connection, name: str, old: str) -> None:
    """Give a setting of the whole database the value that `read` showed."""
    if name != "memory_limit":
        return change(con, name, old)
    # DuckDB shows this limit cut to one decimal, so setting what it showed would lower it.
    change(con, name, f"{in_bytes(old)} bytes")
    con.execute(_SQL.statement(DUCKDB.reset(name=Verbatim(name), session=False)))
    if read(con, name)[name] != old:  # it was not the default
        change(con, name, f"{in_bytes(old)} bytes")


def change(con: Connection, name: str, value: str, session: bool = False) -> None:
    try:
        with translated("duckdb.set"):
            con.execute(
                _SQL.statement(DUCKDB.set(name=Verbatim(name), value=value, session=session))
            )
    except QueryError as error:
        raise SqlminerError(f"Cannot set {name} to {value!r}: {error.reason}") from error


def in_bytes(shown: str) -> int:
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

"""The memory limit and the threads: one budget for DuckDB, the kernel and NumPy.

In DuckDB they belong to the whole database, on which several runs may overlap. So each run has a
hold on them, the newest hold applies, and the last one to go puts back what was there.
"""

import os
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from weakref import WeakSet

from sqlminer.db import settings
from sqlminer.db.failures import translated
from sqlminer.db.settings import Connection
from sqlminer.errors import SqlminerError

_turn = threading.RLock()


@dataclass(frozen=True)
class Limits:
    """What is None stays as it is."""

    memory_limit: str | None = None
    threads: int | None = None

    @contextmanager
    def on(self, con: Connection) -> Iterator[None]:
        """For some work: on the connection's database, and on NumPy."""
        with self.hold(con), _blas_threads(self.threads):
            yield

    def hold(self, con: Connection) -> ExitStack:
        """On the database, until the result is closed. If that is only dropped, they stay."""
        asked = {name: str(value) for name, value in vars(self).items() if value}
        return _held(con, _Hold(asked)) if asked else ExitStack()


def halve_memory(con: Connection) -> ExitStack:
    """Until the result is closed, DuckDB leaves half of its memory limit to the kernel."""
    return _held(con, _Hold({}, halves=True))


@dataclass(eq=False)
class _Hold:
    asked: dict[str, str]
    halves: bool = False


@dataclass(eq=False)
class _Database:
    #: Our own, since a run's connection may be busy, or in an aborted transaction.
    cursor: Connection
    before: dict[str, str] = field(default_factory=dict)
    holds: list[_Hold] = field(default_factory=list)

    def apply(self) -> None:
        asked = {name: value for hold in self.holds for name, value in hold.asked.items()}
        halved = any(hold.halves for hold in self.holds)
        for name in [*asked, "memory_limit"] if halved else asked:
            if name not in self.before:
                self.before |= settings.read(self.cursor, name)
        for name, old in self.before.items():
            if name in asked:
                settings.change(self.cursor, name, asked[name])
            else:
                settings.restore(self.cursor, name, old)
        if halved:
            half = settings.resources(self.cursor)[0] // 2
            settings.change(self.cursor, "memory_limit", f"{half} bytes")

    def release(self, hold: _Hold) -> None:
        with _turn:
            self.holds.remove(hold)
            with suppress(SqlminerError):  # the connection may be closed by now
                self.apply()
            if not self.holds:
                _databases.discard(self)
                self.cursor.close()


_databases: WeakSet[_Database] = WeakSet()


def _held(con: Connection, hold: _Hold) -> ExitStack:
    with _turn, ExitStack() as undo:
        with translated("duckdb.cursor"):
            cursor = con.cursor()
        if database := next((d for d in _databases if _same_database(cursor, d.cursor)), None):
            cursor.close()
        else:
            _databases.add(database := _Database(cursor))
        database.holds.append(hold)
        undo.callback(database.release, hold)
        database.apply()
        return undo.pop_all()


def _same_database(one: Connection, other: Connection) -> bool:
    """DuckDB gives a database no id, but a global setting shows in all its connections."""
    name = "max_vacuum_tasks"
    try:
        ours, theirs = settings.read(one, name)[name], settings.read(other, name)[name]
    except SqlminerError:  # its owner has closed the other
        return False
    settings.change(one, name, str(int(theirs) + 1))
    same = settings.read(other, name)[name] != theirs
    settings.change(one, name, ours)
    return same


_blas_undo, _blas_runs = ExitStack(), 0


@contextmanager
def _blas_threads(threads: int | None) -> Iterator[None]:
    """These belong to the whole process, so they are put back when its last run ends."""
    global _blas_runs
    if not threads:
        yield
        return
    import numpy  # noqa: F401 (only a library that is loaded can be limited)
    from threadpoolctl import threadpool_limits

    with _turn:
        _blas_undo.enter_context(threadpool_limits(min(threads, os.cpu_count() or 1), "blas"))
        _blas_runs += 1
    try:
        yield
    finally:
        with _turn:
            _blas_runs -= 1
            if not _blas_runs:
                _blas_undo.close()

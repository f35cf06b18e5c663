"""SQLite, through Python's own module.

A driver would bring a second copy of SQLite into the process. Neither copy knows of the other's
locks, so closing one drops them, and rows that the caller commits afterwards can be lost.
"""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from types import SimpleNamespace as Row
from typing import Any

from sqlminer.db import locks
from sqlminer.db.foreign import FOREIGN, Address, Transaction
from sqlminer.db.render import Renderer
from sqlminer.db.steps import Call
from sqlminer.errors import SqlminerError

#: The seconds to wait for a writer.
_PATIENCE = 10
_BATCH_ROWS = 20_000
_WITHOUT_LOCKS = "immutable=1"


class SQLite(Transaction):
    def names(self, call: Call) -> list[str]:
        return [name for name, *_ in self.execute(call).description]

    def rows(self, call: Call) -> list[Row]:
        cursor = self.execute(call)
        names = [name for name, *_ in cursor.description]
        return [Row(**dict(zip(names, row, strict=True))) for row in cursor]

    @contextmanager
    def stream(self, call: Call) -> Iterator[Any]:
        """Every column must be text. The rows wait on disk, so that no Python runs inside DuckDB."""
        import pyarrow

        cursor = self.execute(call)
        schema = pyarrow.schema([(name, pyarrow.string()) for name, *_ in cursor.description])
        row_type = pyarrow.struct(schema)
        with tempfile.TemporaryDirectory(prefix="sqlminer-") as folder:
            path = str(Path(folder, "rows"))
            with pyarrow.OSFile(path, "wb") as file, pyarrow.ipc.new_stream(file, schema) as spool:
                while rows := self._waiting(cursor.fetchmany, _BATCH_ROWS):
                    batch = pyarrow.array(rows, row_type)
                    spool.write_batch(pyarrow.RecordBatch.from_struct_array(batch))
            with pyarrow.OSFile(path) as file:
                yield pyarrow.ipc.open_stream(file)

    def execute(self, call: Call) -> Any:
        with _explained(self.where):
            return self._waiting(self.connection.execute, Renderer("duckdb").statement(call))

    def _cancel(self) -> None:
        self.connection.interrupt()


@contextmanager
def connected(where: Address) -> Iterator[SQLite]:
    file = Path(where.name).resolve()
    with _explained(where):
        before, mode = file.stat(), _mode(file)
        connection = sqlite3.connect(
            f"{where.uri}?{mode}", _PATIENCE, uri=True, check_same_thread=False
        )
        with closing(connection):
            database = SQLite(where, connection)
            for step in (FOREIGN.sqlite_read_only, FOREIGN.sqlite_begin, FOREIGN.sqlite_lock):
                database.execute(step()).close()
            yield database
        if mode == _WITHOUT_LOCKS and file.stat().st_mtime_ns != before.st_mtime_ns:
            raise SqlminerError(f"{where.name} was changed while it was read. Run this again.")


def _mode(file: Path) -> str:
    """How to open a file so that nothing is left beside it.

    In WAL mode even a reader makes the files -wal and -shm, and only a connection that may write
    removes them. Those of another user keep the database's owner from writing.
    """
    has_log, has_index = (Path(f"{file}-{end}").exists() for end in ("wal", "shm"))
    is_in_wal_mode = locks.header(file)[18:19] == b"\2"
    if not is_in_wal_mode or (has_log and has_index):
        return "mode=ro"
    if os.access(file, os.W_OK) and os.access(file.parent, os.W_OK):
        return "mode=rw"
    return "mode=ro" if has_log else _WITHOUT_LOCKS


@contextmanager
def _explained(where: Address) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        raise SqlminerError(f"{where.name}: {error}") from error

"""Opening DuckDB files: which one holds the source, which receives the model."""

import os
import re
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import duckdb

from sqlminer.db import foreign, locks
from sqlminer.db.duck import DUCKDB, Connection, DuckDB
from sqlminer.db.values import Table
from sqlminer.errors import QueryError, SqlminerError
from sqlminer.signals import lasting_folders

File = str | os.PathLike[str]

OTHER_FORMATS = re.compile(
    r"\.([ct]sv|txt|parquet|pq|(nd)?jsonl?|xls\w?|ods|html?|sql|sqlite3?|pdf|gz|zip)$", re.I
)
_kept: list[Connection] = []


class NotDuckDB(SqlminerError):
    def __init__(self, file: Path) -> None:
        super().__init__(
            f"{file} is a SQLite database. Give it as --source-db, and a DuckDB file for the model as --out."
        )
        self.file = file


def keep(con: Connection) -> None:
    """In DuckDB 1 a relation does not keep its connection open, so this does, until `close`."""
    if duckdb.__version__.startswith("1.") and con not in _kept:
        _kept.append(con)


def close(con: Connection) -> None:
    con.close()
    if con in _kept:
        _kept.remove(con)


def checked(con: object) -> Connection:
    """The connection itself, also from behind a wrapper that forwards to it, as dbt's does."""
    inner = getattr(getattr(con, "sql", None), "__self__", con)
    if not isinstance(inner, Connection):
        raise SqlminerError(f"con must be a DuckDB connection, not a {type(con).__name__}.")
    return inner


def local(file: File) -> Path:
    """A DuckDB file's path. A server's address is refused unshown, since it may hold a secret."""
    if "://" in str(file) or foreign.is_server(file):
        raise SqlminerError(
            "--db and --out are DuckDB files. A postgresql:// URL goes with --source-db, or export --to."
        )
    return Path(file).expanduser()


def connect(file: File | None, *, read_only: bool = False, create: bool = True) -> Connection:
    """A connection of sqlminer's own, to a file (made if need be) or to memory."""
    if file is None:
        spill = tempfile.TemporaryDirectory(prefix="sqlminer-", ignore_cleanup_errors=True)
        con = duckdb.connect(config={"temp_directory": spill.name})
        lasting_folders.add(spill)
        weakref.finalize(con, spill.cleanup)
    else:
        with _opening(path := local(file)):
            _ensure(path, create=create and not read_only)
            con = duckdb.connect(locks.name_in_use(path).absolute(), read_only=read_only)
    con.execute("SET enable_progress_bar = false")  # it would print into the results
    con.execute("SET SESSION TimeZone = 'UTC'")  # the same answers on every machine
    return con


@contextmanager
def workplace(
    con: Connection | None,
    db: File | None,
    out: File | None,
    read_only: bool = False,
    source_db: File | None = None,
) -> Iterator[DuckDB]:
    """A database in which the source's names resolve, and whose `catalog` takes the model.

    A connection opened here stays open unless the block fails; then a file made here goes too.
    """
    if con is not None and db is not None:
        raise SqlminerError("Give con= or db=, not both.")
    if db is not None and out is not None:
        if source_db is not None:
            raise SqlminerError(
                "With --source-db, give the model's file as --db or as --out, not both."
            )
        db, source_db = None, db
    target, elsewhere = out if out is not None else db, source_db and foreign.address(source_db)
    with ExitStack() as on_failure:
        if target is not None and not local(target).exists():
            on_failure.callback(local(target).unlink, missing_ok=True)
        with ExitStack() as always:
            if con is None:
                database = DuckDB(on_failure.enter_context(connect(target, read_only=read_only)))
            else:
                database = DuckDB(checked(con))
                if out is not None:
                    if database.in_transaction:
                        raise SqlminerError("out= cannot join your open transaction. Commit first.")
                    database.catalog = always.enter_context(_attached(database, local(out), False))
            if elsewhere:
                database.foreign = foreign.Foreign(elsewhere)
                always.callback(setattr, database, "foreign", None)
            elif source_db is not None and not _is_open(database, local(source_db)):
                home = database.row(DUCKDB.in_use())
                source = always.enter_context(_attached(database, local(source_db), read_only=True))
                always.callback(database.run, DUCKDB.use(schema=Table((home.catalog, home.schema))))
                database.run(DUCKDB.use(schema=Table((source, "main"))))
            yield database
        on_failure.pop_all()


def _is_open(db: DuckDB, file: Path) -> bool:
    current = Path(db.source_file() or "")
    return current.is_file() and file.is_file() and file.samefile(current)


@contextmanager
def _attached(db: DuckDB, file: Path, read_only: bool) -> Iterator[str]:
    # A source keeps its usual name, which its own views and the user's query may use.
    name = file.name.partition(".")[0]
    if not read_only or name.lower() in (db.catalog.lower(), "", "main", "temp", "system"):
        name = "sqlminer_attached"
    with _opening(file):
        _ensure(file, create=not read_only)
        path = str(locks.name_in_use(file))
        db.run(DUCKDB.attach(file=path, name=Table((name,)), read_only=read_only))
    try:
        yield name
    finally:
        db.run(DUCKDB.detach(name=Table((name,))))


def _ensure(file: Path, create: bool) -> None:
    if file.exists():
        # DuckDB would open a CSV or Parquet file as a database in memory, and store nothing.
        if (kind := locks.database_kind(file)) == "SQLite":
            raise NotDuckDB(file)
        if kind != "DuckDB":
            raise SqlminerError(f"{file} is not a DuckDB database.")
    elif create:
        if OTHER_FORMATS.search(file.name):
            raise SqlminerError(
                f"A model is stored in a DuckDB file, and the name {file} says otherwise. Name it "
                f"{file.stem}.duckdb; for other formats, see --format and `sqlminer export`."
            )
        # The oldest format, because BI drivers embed older versions of DuckDB.
        duckdb.connect(file, config={"storage_compatibility_version": "v1.0.0"}).close()
    else:
        raise SqlminerError(f"There is no database file {file}.")


@contextmanager
def _opening(file: Path) -> Iterator[None]:
    try:
        yield
    except (duckdb.Error, QueryError, OSError) as error:
        reason = error.reason if isinstance(error, QueryError) else str(error)
        if "lock" in reason.lower().replace("block", ""):
            advice = (
                "is locked by another program, such as a dashboard or an SQL editor. Close that, "
                "or write the model to another file with --out."
            )
        elif "file handle conflict" in reason or "different configuration" in reason:
            advice = "is already open in this process. Pass that connection as con=, or close it."
            if "file handle conflict" in reason:
                locks.lock_again(file)
        else:
            advice = "cannot be opened."
        raise SqlminerError(f"{file} {advice}\n{reason}") from error

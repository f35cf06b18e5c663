"""Tells what a SOURCE is, and opens the kinds that already have typed columns."""

import glob
import os
import re
from dataclasses import dataclass
from pathlib import Path

from sqlminer.db.base import Database
from sqlminer.db.duck import Relation
from sqlminer.db.locks import database_kind
from sqlminer.db.templates import Alias, Column, Table, fragment, table_named
from sqlminer.errors import QueryError, SqlminerError, did_you_mean, listing

QUERY = re.compile(r"\s*(\(|--|/\*\s|(select|with|from|values|pivot|unpivot)[\s(*])", re.I)
_FORMATS = {
    "parquet": {".parquet", ".pq"},
    "json": {".json", ".jsonl", ".ndjson"},
    "workbook": {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"},
    "text": {".csv", ".tsv", ".txt", ".dat", ".log"},
}


@dataclass(frozen=True)
class Files:
    """Files of one format. The path `-` is standard input."""

    paths: tuple[Path, ...]
    format: str


def files_in(source: object) -> Files | None:
    """The files that a source names, or None if it is not about files."""
    if not isinstance(source, str | os.PathLike):
        return None
    name = os.path.expanduser(os.fspath(source))  # noqa: PTH111
    if name == "-":
        return Files((Path(name),), "text")
    if os.path.isfile(name):  # noqa: PTH113 (a query can be too long for a path)
        return Files(_no_databases([Path(name)]), format_of(name) or "text")
    if isinstance(source, str) and QUERY.match(name):
        return None
    if (isinstance(source, os.PathLike) or os.sep in name) and os.path.isdir(name):  # noqa: PTH112
        raise SqlminerError(f"{name} is a folder. Name its files, as in '{Path(name, '*.csv')}'.")
    matches = sorted(path for path in map(Path, glob.glob(name, recursive=True)) if path.is_file())  # noqa: PTH207
    if matches:
        formats = {format_of(str(path)) or "text" for path in matches}
        if len(formats) > 1:
            raise SqlminerError(f"{name} matches files of several formats: {listing(formats)}.")
        return Files(_no_databases(matches), formats.pop())
    if isinstance(source, os.PathLike) or format_of(name) or os.sep in name or "*" in name:
        folder = Path(name).parent
        near = [path.name for path in folder.iterdir()] if folder.is_dir() else []
        raise SqlminerError(f"There is no file {name}.{did_you_mean(Path(name).name, near)}")
    return None


def _no_databases(paths: list[Path]) -> tuple[Path, ...]:
    for path in paths:
        try:
            kind = database_kind(path)
        except OSError as error:
            raise SqlminerError(f"Cannot read {path}: {error}.") from error
        if kind:
            raise SqlminerError(
                f"{path} is a {kind} database. Name one of its tables, and give the file as --db."
            )
    return tuple(paths)


def format_of(name: str) -> str | None:
    suffix = Path(name.lower().removesuffix(".gz")).suffix
    return next((format for format, suffixes in _FORMATS.items() if suffix in suffixes), None)


def patterns(paths: tuple[Path, ...]) -> tuple[str, ...]:
    """Paths as DuckDB's readers want them: they take any name for a pattern."""
    return tuple(glob.escape(str(path.resolve())) for path in paths)


def open_typed(db: Database, source: object, files: Files | None) -> Table:
    """A Parquet or JSON file, table, query, relation, frame or list, as a view."""
    if files:
        if not any(path.stat().st_size for path in files.paths):
            raise SqlminerError(f"{files.paths[0]} is empty.")
        table = db.view(f"sources/{files.format}", "file", files=patterns(files.paths))
        return _trimmed(db, table)
    if isinstance(source, str):
        if QUERY.match(source):
            return db.view("sources/everything", "query", source=db.user_query(source))
        return _table(db, source)
    if isinstance(source, Relation):
        try:
            return db.register("relation", source)
        except QueryError:  # it belongs to another connection
            return _frame(db, source.arrow())
    if type(source).__name__ == "LazyFrame":
        source = source.collect()  # type: ignore[attr-defined]
    return _frame(db, source)


def _frame(db: Database, frame: object) -> Table:
    try:
        return db.register("frame", frame)
    except (QueryError, TypeError) as error:
        raise SqlminerError(
            f"Cannot read a {type(frame).__name__}. A source is a file, table, query, relation, "
            f"pandas, Polars or Arrow frame, or list of baskets.\n{getattr(error, 'reason', '')}"
        ) from error


def _table(db: Database, name: str) -> Table:
    reason = ""
    for table in filter(None, (table_named(name, db.dialect), Table((name,)))):
        try:
            db.columns(table)
        except QueryError as error:
            reason = reason or error.reason
        else:
            return table
    known = db.table_names()
    if name in known:
        raise SqlminerError(f"Cannot read {name!r}.\n{reason}")
    there = f"The database has {listing(known)}." if known else "To read a table, give its --db."
    raise SqlminerError(f"There is no file or table {name!r}.{did_you_mean(name, known)} {there}")


def _trimmed(db: Database, table: Table) -> Table:
    def cell(name: str, type: str) -> object:
        if type not in ("VARCHAR", "JSON"):
            return Column(name)
        return Alias(fragment("sources/cell", column=Column(name), json=type == "JSON"), name)

    columns = tuple(cell(name, type) for name, type in db.columns(table).items())
    return db.view("sources/project", "trimmed", source=table, columns=columns)

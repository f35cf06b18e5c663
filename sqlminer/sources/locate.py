"""Tells what a SOURCE is, and opens the kinds that already have typed columns."""

import glob
import os
import re
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from sqlminer.db.base import Database
from sqlminer.db.duck import Relation
from sqlminer.db.locks import database_kind
from sqlminer.db.render import Renderer, table_named
from sqlminer.db.steps import ANY, Rows, Topic
from sqlminer.db.values import Alias, Column, Table
from sqlminer.errors import QueryError, SqlminerError, did_you_mean, listing
from sqlminer.sources import typed_files

FILES = Topic("files")
QUERY = re.compile(r"\s*(\(|--|/\*\s|(select|with|from|values|pivot|unpivot)[\s(*])", re.I)
COMPRESSED = re.compile(r"\.(gz|zst|bz2|xz)$", re.I)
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
    #: As DuckDB's readers want them.
    patterns: tuple[str, ...] = ()
    #: The folder that the source names, before any wildcard.
    root: Path = Path()


def files_in(source: object) -> Files | None:
    """The files that a source names, or None if it is not about files."""
    if not isinstance(source, str | os.PathLike):
        return None
    name = os.path.expanduser(os.fspath(source))  # noqa: PTH111
    if name == "-":
        return Files((Path(name),), "text")
    if os.path.isfile(name):  # noqa: PTH113 (a query can be too long for a path)
        format = format_of(name) or format_of(os.path.realpath(name)) or "text"
        return _found([Path(name)], format, Path(name).parent)
    if isinstance(source, str) and QUERY.match(name):
        return None
    if re.match(r"[\w+:]{2,}://", name):  # not shown, since it may hold a password
        raise SqlminerError(
            "A source cannot be a URL. Download the file; or name a table, and give its database as --source-db."
        )
    if (isinstance(source, os.PathLike) or os.sep in name) and os.path.isdir(name):  # noqa: PTH112
        return _folder(Path(name))
    matches = sorted(path for path in map(Path, glob.glob(name, recursive=True)) if path.is_file())  # noqa: PTH207
    # Spark keeps there what it has not committed.
    matches = [path for path in matches if "_temporary" not in path.parts or "_temporary" in name]
    if matches:
        formats = {format_of(str(path)) or "text" for path in matches}
        if formats == {"text", "json"} and all(".json" in path.name for path in matches):
            formats = {"json"}  # rotated: access.json, access.json.1
        if len(formats) > 1:
            raise SqlminerError(f"{name} matches files of several formats: {listing(formats)}.")
        if formats == {"parquet"}:
            _refuse_lake_tables(matches)
        return _found(matches, formats.pop(), _root(name))
    if isinstance(source, os.PathLike) or format_of(name) or os.sep in name or "*" in name:
        folder = Path(name).parent
        near = [path.name for path in folder.iterdir()] if folder.is_dir() else []
        raise SqlminerError(f"There is no file {name}.{did_you_mean(Path(name).name, near)}")
    return None


def size_of(source: object) -> int:
    """In bytes, if it names files."""
    try:
        files = files_in(source)
        return sum(path.stat().st_size for path in files.paths) if files else 0
    except (SqlminerError, OSError):
        return 0


def resolved(db: Database, source: object) -> object:
    """A bare name is a table's, if there is one, before it is a folder's."""
    has_folders = db.live and db.reads_files and not db.foreign
    if has_folders and isinstance(source, str) and os.path.isdir(source):  # noqa: PTH112 (a query can be too long for a path)
        try:
            _table(db, source)
        except SqlminerError:
            return Path(source)
    return source


def _folder(folder: Path) -> Files:
    paths = sorted(
        path
        for path in folder.rglob("*")
        if path.is_file()
        and not any(part[0] in "._" and "=" not in part for part in path.relative_to(folder).parts)
    )
    _refuse_lake_tables(paths)
    if paths and all(format_of(path.name) == "parquet" for path in paths):
        return _found(paths, "parquet", folder)
    raise SqlminerError(
        f"{folder} is a folder, and not of Parquet alone. Name its files, as in '{folder / '*'}'."
    )


def _refuse_lake_tables(paths: list[Path]) -> None:
    folders = {folder.resolve() for folder in {path.parent for path in paths}}
    for folder in sorted(folders.union(*(folder.parents for folder in folders))):
        is_iceberg = folder.name == "data" and any(folder.parent.glob("metadata/*.metadata.json"))
        if is_iceberg or (folder / "_delta_log").is_dir() or (folder / ".hoodie").is_dir():
            raise SqlminerError(
                f"{folder.parent if is_iceberg else folder} is a Delta, Iceberg or Hudi table, whose files "
                "include rows that were replaced or deleted. Read it in a SELECT, or export its current rows."
            )


def _root(name: str) -> Path:
    return Path(*takewhile(lambda part: not glob.has_magic(part), Path(name).parent.parts))


def files_named(source: object) -> Files | None:
    """The same as `files_in`, by the name alone."""
    if not isinstance(source, str | os.PathLike) or source == "-":
        raise SqlminerError("A script can read only tables, queries and files that are named.")
    name = os.fspath(source)
    if (format := None if QUERY.match(name) else format_of(name)) == "workbook":
        raise SqlminerError(f"A script cannot read the workbook {name}.")
    return Files((), format, (name,), _root(name)) if format else None


def _found(paths: list[Path], format: str, root: Path) -> Files:
    for path in paths:
        try:
            kind = database_kind(path)
        except OSError as error:
            raise SqlminerError(f"Cannot read {path}: {error}.") from error
        if kind:
            raise SqlminerError(
                f"{path} is a {kind} database. Name one of its tables, and give the file as {'--db' if kind == 'DuckDB' else '--source-db'}."
            )
    return Files(tuple(paths), format, tuple(map(pattern, paths)), root)


def format_of(name: str) -> str | None:
    suffix = Path(COMPRESSED.sub("", name.lower())).suffix
    return next((format for format, suffixes in _FORMATS.items() if suffix in suffixes), None)


def pattern(path: Path) -> str:
    """DuckDB's readers take any name for a pattern."""
    return glob.escape(str(path.resolve()))


def open_typed(db: Database, source: object, files: Files | None) -> Rows:
    """A Parquet or JSON file, table, query, relation or frame."""
    if files:
        if not any(path.stat().st_size for path in files.paths):
            raise SqlminerError(f"{files.paths[0]} is empty.")
        return trimmed(db, typed_files.rows_of(db, files))
    if isinstance(source, str):
        return db.user_query(source) if QUERY.match(source) else _table(db, source)
    if isinstance(source, Relation):
        try:
            return db.register(source)
        except QueryError:  # it belongs to another connection
            _refuse_collations(source)
            return _frame(db, source.arrow())
    if type(source).__name__ == "LazyFrame":
        source = source.collect()  # type: ignore[attr-defined]
    return _frame(db, source)


def _refuse_collations(rows: Relation) -> None:
    """Arrow has none, so 'Ann' and 'ann' would become two."""
    names = [n for n, type in zip(rows.columns, rows.types, strict=True) if str(type) == "VARCHAR"]
    tests = Renderer("duckdb").value(tuple(FILES.is_collated(column=Column(n)) for n in names))
    found = rows.limit(0).aggregate(tests).fetchall()[0] if names else ()
    if collated := [name for name, is_collated in zip(names, found, strict=True) if is_collated]:
        raise SqlminerError(
            f"{listing(collated)} has a collation, which holds only in the relation's own database. Give that as con=."
        )


def _frame(db: Database, frame: object) -> Table:
    try:
        return db.register(frame)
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


def trimmed(db: Database, table: Rows) -> Rows:
    def cell(name: str, type: str) -> object:
        if type not in ("VARCHAR", "JSON"):
            return Column(name)
        return Alias(FILES.clean(column=Column(name), json=type == "JSON"), name)

    columns = tuple(cell(name, type) for name, type in db.columns(table).items())
    return ANY.project(source=table, columns=columns)

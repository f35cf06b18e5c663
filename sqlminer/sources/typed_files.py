"""Opens Parquet and JSON files, without the guesses that DuckDB would make about them."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

from sqlminer.db.base import Database
from sqlminer.db.steps import Rows, Topic
from sqlminer.db.values import Alias, Column, Struct
from sqlminer.errors import QueryError, SqlminerError

if TYPE_CHECKING:
    from sqlminer.sources.locate import Files

FILES = Topic("files")
_LARGEST_OBJECT = 2**28
_PATH = Column("file of the row")
# A field's name is quoted, or has its type behind it.
_GUESSED = re.compile(r'("[^"]*")|\b(?:TIME|UUID)(?=[,)[]|$)')


def rows_of(db: Database, files: "Files") -> Rows:
    """Only folders below the one that was named are partitions. DuckDB would take any in the path."""
    below = [_partitions(path.parent.relative_to(files.root).parts) for path in files.paths]
    anywhere = [_partitions(Path(pattern).parent.parts) for pattern in files.patterns]
    hive = below == anywhere
    read = partial(FILES.parquet, files=files.patterns)
    if files.format == "json":
        largest, first, found = _first_reading(db, files)
        types = _json_types(db, files, largest, found)
        if largest and not (types or any(below)):
            return first
        read = partial(FILES.json, files=files.patterns, types=types, largest=largest)
    rows = read(hive=hive, path_column=None)
    if hive or not any(below):
        return rows
    own = {name.casefold() for name in db.columns(rows)}
    # Unescaped from the patterns, which may name decompressed copies.
    paths = tuple(re.sub(r"\[(.)\]", r"\1", pattern) for pattern in files.patterns)
    partitions = tuple(
        Alias(FILES.partition(values=_values(below, key), paths=paths, path=_PATH), key)
        for key in dict.fromkeys(key for folders in below for key, _ in folders)
        if key.casefold() not in own
    )
    if not partitions:
        return rows
    rows = read(hive=False, path_column=_PATH.name)
    return FILES.partitioned(source=rows, path=_PATH, partitions=partitions)


def unseen_rows(files: "Files") -> Rows:
    hive = not _partitions(files.root.parts)
    read = (
        partial(FILES.json, types=None, largest=None) if files.format == "json" else FILES.parquet
    )
    return read(files=files.patterns, hive=hive, path_column=None)


def _partitions(folders: Iterable[str]) -> list[tuple[str, str]]:
    return [(m[1], m[2]) for name in folders if (m := re.fullmatch("([^=]+)=([^=]*)", name))]


def _values(partitions: list[list[tuple[str, str]]], key: str) -> tuple[object, ...]:
    """Each file's value for a key: whole numbers or dates if all are, and otherwise text."""
    written = (unquote(dict(folders).get(key, "")) for folders in partitions)
    texts = [None if t in ("", "NULL", "__HIVE_DEFAULT_PARTITION__") else t for t in written]
    kinds: tuple[Callable[[str], object], ...] = (int, date.fromisoformat)
    for kind in kinds:
        with suppress(ValueError):
            if all(str(kind(text)) == text for text in texts if text):
                return tuple(text and kind(text) for text in texts)
    return tuple(texts)


def unwrapped(db: Database, table: Rows, item: str | None) -> Rows | None:
    """The records in a document such as {"orders": [...]}, unless --item leads into it by itself."""
    types = db.columns(table)
    if item and {item.casefold(), item.partition(".")[0].casefold()} & {*map(str.casefold, types)}:
        return None
    holders = [name for name, type in types.items() if ")[]" in type]
    if len(holders) != 1 or not (item or db.count(table) == 1):
        return None
    [name], inner = holders, Column(holders[0])
    if types[name].startswith("STRUCT") and types[name].endswith(")[]"):
        return db.table(FILES.records(source=table, column=inner, listed=True))
    if types[name].startswith("STRUCT") and types[name].endswith(")"):
        return unwrapped(db, FILES.records(source=table, column=inner, listed=False), item)
    return None


def _first_reading(db: Database, files: "Files") -> tuple[int | None, Rows, dict[str, str]]:
    """The room that an object needs, if DuckDB's own is too little; the rows; and their types."""
    read = partial(FILES.json, files=files.patterns, hive=False, path_column=None, types=None)
    for largest in (None, 2**26, _LARGEST_OBJECT):
        try:
            # A large document is stored, since each look at it would parse it whole.
            rows: Rows = db.table(read(largest=largest)) if largest else read(largest=None)
            return largest, rows, db.columns(rows)
        except QueryError as error:
            if "maximum_object_size" not in error.reason:
                raise
    raise SqlminerError(
        f"{files.paths[0]} has a JSON object of over {_LARGEST_OBJECT // 2**20} MB. "
        "Save its records as an array, or one a line."
    )


def _json_types(
    db: Database, files: "Files", largest: int | None, found: dict[str, str]
) -> Struct | None:
    """The columns' types, if DuckDB would take text such as 3:16 for a time of day, or for a UUID."""
    read = partial(FILES.json, files=files.patterns, hive=False, path_column=None, largest=largest)
    types = {name: _GUESSED.sub(lambda m: m[1] or "VARCHAR", type) for name, type in found.items()}
    if types == found:
        return None
    # Given the types, DuckDB matches keys by their exact spelling, and would lose the others' values.
    given = Struct(tuple(found.items()))
    if db.row(FILES.differ(a=read(types=None), b=read(types=given))).found:
        raise SqlminerError(
            f"The keys in {files.paths[0]} or the files with it are empty, or differ only in letter case. Rename them."
        )
    return Struct(tuple(types.items()))

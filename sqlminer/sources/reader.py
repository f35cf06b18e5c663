"""Opens any source as a table with named columns."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from enum import Enum
from pathlib import Path
from typing import TypeVar

from sqlminer.db.base import Database
from sqlminer.db.render import words_in
from sqlminer.db.steps import ANY, Rows, Topic
from sqlminer.db.values import Column
from sqlminer.errors import QueryError, SqlminerError
from sqlminer.options import Options
from sqlminer.records import Note, Shape
from sqlminer.sources import delimited, frames, locate, names, text, typed_files, workbook
from sqlminer.sources.header import Header
from sqlminer.sources.locate import Files
from sqlminer.sources.text import TextFile

FILES, LAYOUTS, SCRIPT = Topic("files"), Topic("layouts"), Topic("script")
#: The type of every column that a script names.
UNSEEN = "UNSEEN"


T = TypeVar("T")


class Mended(Exception):
    """A file that DuckDB refused has been replaced by a copy that it may take."""


class Origin(Enum):
    """Where rows come from, which says what can be wrong with them."""

    FILE, FRAME, TABLE, SQLITE, LOG, SPARK, UNSEEN_FILE, UNSEEN_TABLE = range(8)

    @property
    def has_sample(self) -> bool:
        return self not in (Origin.SPARK, Origin.UNSEEN_FILE, Origin.UNSEEN_TABLE)


@dataclass(frozen=True)
class Opened:
    """A source whose columns are known. A text file's are all text."""

    table: Rows
    columns: dict[str, str]
    #: Set where text may spell numbers and dates, as in a text file.
    separator: str | None = None
    file: TextFile | None = None
    origin: Origin = Origin.FILE
    #: Set for Parquet and JSON.
    files: Files | None = None

    def cell(self, name: str) -> object:
        column = Column(name)
        if self.origin is Origin.UNSEEN_FILE:
            cleaned = FILES.clean(column=ANY.text(column=column), json=False)
            return SCRIPT.bytewise(column=SCRIPT.trimmed(column=column, cleaned=cleaned))
        return SCRIPT.bytewise(column=column) if self.origin is Origin.UNSEEN_TABLE else column


@dataclass(frozen=True)
class Source:
    """Text files, whose columns are yet to be found; or a source that is open."""

    texts: Sequence[TextFile] = ()
    opened: Opened | None = None


@dataclass(frozen=True)
class Reader:
    """Opens sources in a live DuckDB."""

    db: Database
    options: Options
    shape: Shape
    #: For copies of files that DuckDB cannot read as they are.
    folder: Path
    #: What was decided, for the summary.
    notes: list[Note] = field(default_factory=list)
    #: Every text file that was opened. Standard input can be read only once.
    texts: dict[tuple[Path, bool], TextFile] = field(default_factory=dict)

    def find(self, source: object, facts: int | None = None) -> Source:
        """For a table about items, `facts` is how many columns follow the item (0 for any)."""
        if isinstance(source, Source):
            return source
        files = locate.files_in(source)
        if files and files.format in ("text", "workbook"):
            return Source(texts=self._as_texts(files, is_source=facts is None))
        if files and files.format == "json" and any(map(text.is_packed, files.paths)):
            copies = (text.decompressed(path, self.folder) for path in files.paths)
            files = replace(files, patterns=tuple(map(locate.pattern, copies)))
        origin = Origin.FILE if files else Origin.TABLE if isinstance(source, str) else Origin.FRAME
        table = locate.open_typed(self.db, frames.plain(source, names.named(self.options)), files)
        if files and files.format == "json":
            item = self.options.item if facts is None else None
            if inner := typed_files.unwrapped(self.db, table, item):
                table = locate.trimmed(self.db, inner)
        opened = Opened(table, self.db.columns(table), origin=origin, files=files)
        return Source(opened=opened)

    def _as_texts(self, files: Files, is_source: bool) -> list[TextFile]:
        options = self.options
        named = [*names.split(options.basket if is_source else ()), *filter(None, [options.item])]
        taken = {
            f.name for (_, own), f in self.texts.items() if own and f.separator and not is_source
        }
        amounts = words_in([options.value or ""], self.db.dialect)
        for path in (path for path in files.paths if (path, is_source) not in self.texts):
            self.texts[path, is_source] = (
                text.open_text(path, options.encoding, self.folder)
                if files.format == "text"
                else workbook.open_sheet(path, options.sheet, named, amounts, taken, self.folder)
            )
        texts = [self.texts[path, is_source] for path in files.paths]
        self.notes.extend(
            f"{Path(file.name).name} is not UTF-8, and is read as Windows-1252. If letters look wrong, give --encoding."
            for file in texts
            if file.assumed_encoding
        )
        return texts

    def open(
        self, source: object, header_of: Callable[[TextFile], Header], facts: int = 0
    ) -> Opened:
        """A table other than the source of the baskets."""
        found = self.find(source, facts)
        return self.rows_of(found, map(header_of, found.texts))

    def rows_of(self, source: Source, headers: Iterable[Header], raw: bool = False) -> Opened:
        """With `raw`, only named columns are cleaned: DuckDB is slow to plan that for thousands."""
        if source.opened:
            return source.opened
        alike: dict[Header, list[TextFile]] = defaultdict(list)
        for file, header in zip(source.texts, headers, strict=True):
            alike[header].append(file)
            if header.written and file.cells(header.separator).count(list(header.names)) > 1:
                self.notes.append("Rows that repeat the header are left out.")
        first = next(iter(alike))
        used = (*names.named(self.options, first.names), *self.mentioned(first.names))
        named = set(map(str.casefold, used))
        cleaned = {name: not raw or name.casefold() in named for name in first.names}
        table = self.union(
            [delimited.rows(files, header, cleaned) for header, files in alike.items()]
        )
        return Opened(table, first.columns, separator=first.separator, file=source.texts[0])

    def union(self, parts: Sequence[Rows]) -> Rows:
        """In nested hundreds, since DuckDB 1 refuses a chain of a thousand."""
        hundreds = [self.db.union(parts[at : at + 100]) for at in range(0, len(parts), 100)]
        return self.db.union(hundreds)

    def first_rows(self, table: Rows, columns: Iterable[str], most: int = 200) -> list[list[str]]:
        """Some columns of the first rows, as text."""
        cells = tuple(ANY.text(column=Column(name)) for name in columns)
        rows = self.db.rows(LAYOUTS.first_texts(source=table, cells=cells, most=most))
        return [[(cell or "").strip() for cell in row.cells] for row in rows]

    def mentioned(self, columns: Iterable[str], *options: str) -> list[str]:
        """The columns that the SQL of these options, or of any, may use."""
        texts = (getattr(self.options, name) for name in options or ("where", "value"))
        words = words_in(filter(None, texts), self.db.dialect)
        return [name for name in columns if name.casefold() in words]

    def refuse_unused_options(self) -> None:
        if self.options.layout == "weblog":
            return
        # A sheet is the only text whose separator is known beforehand.
        kinds = {"a workbook" if file.separator else "a text file" for file in self.texts.values()}
        needs = {"sheet": "a workbook", "separator": "a text file", "encoding": "a text file"}
        for name, kind in needs.items():
            if getattr(self.options, name) and kind not in kinds:
                raise SqlminerError(f"--{name} is for {kind}, and this run reads none.")

    def retrying(self, read: Callable[[], T]) -> T:
        """Read again after each file that was mended. Sound files are never looked through for that."""
        while True:
            try:
                return read()
            except Mended:
                self.notes.clear()

    def _mend(self, key: tuple[Path, bool]) -> None:
        separator = text.named_separator(self.options.separator) if key[1] else None
        if mended := text.mended(self.texts[key], separator, self.folder):
            self.texts[key] = mended
            raise Mended

    @contextmanager
    def explaining(self) -> Iterator[None]:
        """Say which row or cell DuckDB could not read."""
        try:
            yield
        except QueryError as error:
            line = re.search(r"CSV Error on Line: (\d+)\s+(.*)", error.reason, re.S)
            if self.options.value and (
                odd := re.search(r"convert string (.*) to DOUBLE", error.reason)
            ):
                raise SqlminerError(
                    f"--value must be a number, but one is {odd[1]}. Correct that cell."
                ) from error
            if not line:
                raise
            path = re.search(r"file = (.*)", str(error.__cause__))
            keys = [
                key
                for key, file in self.texts.items()
                if path and file.path.resolve().name in path[1]
            ]
            for key in keys:
                self._mend(key)
            found = [self.texts[key].name for key in keys]
            advice = " Give the file's --encoding." if "unicode" in line[2].lower() else ""
            raise SqlminerError(
                f"Line {line[1]} of {found[0] if found else 'the file'} is malformed.{advice}\n"
                + line[2].strip()[:500]
            ) from error

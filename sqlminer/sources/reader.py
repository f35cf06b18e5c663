"""Opens any source as a table with named columns."""

import re
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from sqlminer.db.base import Database
from sqlminer.db.render import words_in
from sqlminer.db.steps import ANY, Call, Rows, Topic
from sqlminer.db.values import Alias, Column, Struct
from sqlminer.errors import QueryError, SqlminerError, listing
from sqlminer.options import Options
from sqlminer.records import Note, Shape
from sqlminer.sources import locate, names, text, workbook
from sqlminer.sources.fetch import fetch
from sqlminer.sources.locate import Files
from sqlminer.sources.text import Header, TextFile

FILES, LAYOUTS, SCRIPT = Topic("files"), Topic("layouts"), Topic("script")
#: The type of every column that a script names.
UNSEEN = "UNSEEN"


@dataclass(frozen=True)
class Opened:
    """A source whose columns are known. A text file's are all text."""

    table: Rows
    columns: dict[str, str]
    #: Set where text may spell numbers and dates, as in a text file.
    separator: str | None = None
    file: TextFile | None = None
    #: Whether its text still has to be trimmed, as in a file that a script reads.
    untrimmed: bool = False
    #: Whether text may spell dates, though numbers have a type of their own.
    is_json: bool = False

    def cell(self, name: str) -> object:
        return SCRIPT.cell(column=Column(name)) if self.untrimmed else Column(name)


@dataclass
class Reader:
    db: Database
    options: Options
    shape: Shape
    #: For copies of files that DuckDB cannot read as they are.
    folder: Path
    #: What was decided, for the summary.
    notes: list[Note] = field(default_factory=list)
    _texts: list[TextFile] = field(default_factory=list)

    def texts(self, files: Files | None) -> list[TextFile]:
        """The files as text, if that is what they are."""
        options = self.options
        if files and not self.db.reads_files:
            raise SqlminerError(f"Read {files.paths[0]} with spark.read, and pass the DataFrame.")
        if files is None or files.format not in ("text", "workbook"):
            return []
        named = [*names.split(options.basket), *filter(None, [options.item])]
        texts = [
            text.open_text(path, options.encoding, self.folder)
            if files.format == "text"
            else workbook.open_sheet(
                path,
                options.sheet,
                named,
                words_in([options.value or ""], self.db.dialect),
                self.folder,
            )
            for path in files.paths
        ]
        self._texts += texts
        self.notes += (
            f"{Path(file.name).name} is not UTF-8, and is read as Windows-1252. If letters look wrong, give --encoding."
            for file in texts
            if file.assumed_encoding
        )
        return texts

    def open(
        self,
        source: object,
        header_of: Callable[[TextFile], Header],
        by_position: int | None = None,
        raw: bool = False,
    ) -> Opened:
        """`by_position` is how many columns follow the first, if their names do not matter (0 for any). With `raw`,
        only the columns that options name are cleaned: DuckDB is slow to plan that for thousands.
        """
        files = locate.files_in(source, self.db.live)
        if not self.db.live:
            return self._unseen(source, files, by_position)
        if not (texts := self.texts(files)):
            table = self.open_typed(source, files, every_column=by_position is not None)
            # SQLite keeps dates, and often numbers, as text.
            loose = self.db.foreign and self.db.foreign.where.kind == "sqlite" and not files
            is_json = bool(files and files.format == "json")
            return Opened(table, self.db.columns(table), "," if loose else None, is_json=is_json)
        alike: dict[Header, list[TextFile]] = defaultdict(list)
        for file in texts:
            alike[header := header_of(file)].append(file)
            if (
                header.written
                and sum(row == list(header.names) for _, row in file.rows(header.separator)) > 1
            ):
                self.notes.append("Rows that repeat the header are left out.")
        first = next(iter(alike))
        named = {
            name.casefold()
            for name in (*names.named(self.options, first.names), *self.mentioned(first.names))
        }
        cleaned = {name: not raw or name.casefold() in named for name in first.names}
        table = self.union([_delimited(files, header, cleaned) for header, files in alike.items()])
        return Opened(table, dict.fromkeys(first.names, "VARCHAR"), first.separator, texts[0])

    def union(self, parts: Sequence[Rows]) -> Rows:
        """In nested hundreds, since DuckDB 1 refuses a chain of a thousand."""
        hundreds = [self.db.union(parts[at : at + 100]) for at in range(0, len(parts), 100)]
        return self.db.union(hundreds)

    def open_typed(self, source: object, files: Files | None, every_column: bool = True) -> Rows:
        if self.db.foreign and isinstance(source, str) and not files:
            return fetch(self.db, self.db.foreign, source, list if every_column else self._needed)
        if (
            files
            and files.format == "json"
            and any(path.suffix in (".bz2", ".xz") for path in files.paths)
        ):
            copies = (text.decompressed(path, self.folder) for path in files.paths)
            files = replace(files, patterns=tuple(map(locate.pattern, copies)))
        return locate.open_typed(self.db, source, files, names.named(self.options))

    def _needed(self, columns: list[str]) -> list[str] | None:
        options = self.options
        if options.layout not in (None, "long"):
            return columns
        with suppress(names.NoSuchColumn):
            whole = {column.casefold() for column in columns}
            outer = (
                n if n.casefold() in whole else n.partition(".")[0]
                for n in names.named(options, columns)
            )
            named = [names.find(name, columns, "") for name in outer]
            return list(dict.fromkeys(named + self.mentioned(columns))) if options.item else None
        return None

    def _unseen(self, source: object, files: Files | None, by_position: int | None) -> Opened:
        """A script takes the source to have the columns that the options name."""
        options, columns = self.options, names.named(self.options)
        if files and files.format == "text":
            typed = (options.time, options.basket_weight)
            types = tuple((name, "VARCHAR") for name in dict.fromkeys(columns) if name not in typed)
            table: Rows = SCRIPT.csv(
                files=files.patterns, types=None if by_position is not None else Struct(types)
            )
        else:
            table = locate.open_typed(self.db, source, files)
        if by_position == 0:
            columns, table = ["item of the catalog"], SCRIPT.first_by_position(source=table)
        elif by_position:
            columns = ["item", "fact1", "fact2"][: 1 + by_position]
            problem = "A script reads this table by position, but it has {examples} in a later column. Choose the columns in a SELECT."
            self.db.check(SCRIPT.later_facts(source=table, first=1 + by_position), problem)
            table = (SCRIPT.by_position if by_position == 1 else SCRIPT.three_by_position)(
                source=table
            )
        if files:
            self.db.run(SCRIPT.cell_macro(cell=FILES.cell(column=Column("t"), json=False)))
        return Opened(table, dict.fromkeys(columns, UNSEEN), untrimmed=bool(files))

    def first_rows(self, opened: Opened, columns: Iterable[str]) -> list[list[str]]:
        """Some columns of the first rows, as text."""
        cells = tuple(ANY.text(column=Column(name)) for name in columns)
        rows = self.db.rows(LAYOUTS.first_texts(source=opened.table, cells=cells))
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
        kinds = {"a workbook" if file.separator else "a text file" for file in self._texts}
        needs = {"sheet": "a workbook", "separator": "a text file", "encoding": "a text file"}
        for name, kind in needs.items():
            if getattr(self.options, name) and kind not in kinds:
                raise SqlminerError(f"--{name} is for {kind}, and this run reads none.")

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
            found = [file.name for file in self._texts if path and file.path.name in path[1]]
            advice = " Give the file's --encoding." if "unicode" in line[2].lower() else ""
            raise SqlminerError(
                f"Line {line[1]} of {found[0] if found else 'the file'} is malformed.{advice}\n"
                + line[2].strip()[:500]
            ) from error


def _delimited(files: list[TextFile], header: Header, first: dict[str, bool]) -> Call:
    own = {name.casefold(): Column(f"c{at}") for at, name in enumerate(header.names)}
    if own.keys() != {name.casefold() for name in first}:
        raise SqlminerError(
            f"{files[0].name} has the columns {listing(header.names)}, "
            f"but the first file has {listing(first)}."
        )
    return FILES.delimited(
        files=tuple(locate.pattern(file.path) for file in files),
        types=Struct(tuple((column.name, "VARCHAR") for column in own.values())),
        separator=header.separator,
        skip=header.skip,
        escape="\\" if files[0].backslashes else '"',
        cells=tuple(own.values()),
        **_header_again(header),
        columns=tuple(
            Alias(FILES.cell(column=column, json=False) if first[name] else column, name)
            for name, column in ((name, own[name.casefold()]) for name in first)
        ),
    )


def _header_again(header: Header) -> dict[str, object]:
    """How to know a second export's header, which may start with a byte-order mark."""
    own = [(at, name.lower()) for at, name in enumerate(header.names) if name != f"column{at + 1}"]
    at, name = own[-1] if own and header.written else (0, None)
    first = own[0][1] if own and own[0][0] == 0 else ""
    return {"last": Column(f"c{at}"), "last_name": name, "first_name": first}


@contextmanager
def reading(db: Database, options: Options, shape: Shape) -> Iterator[Reader]:
    with tempfile.TemporaryDirectory(prefix="sqlminer-") as folder:
        yield Reader(db, options, shape, Path(folder))

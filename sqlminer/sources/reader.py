"""Opens any source as a table with named columns."""

import re
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from sqlminer.db.base import Database
from sqlminer.db.templates import Alias, Column, Struct, Table, fragment
from sqlminer.errors import QueryError, SqlminerError, listing
from sqlminer.options import Options
from sqlminer.sources import columns, locate, text, workbook
from sqlminer.sources.locate import Files
from sqlminer.sources.text import Shape, TextFile


@dataclass
class Opened:
    """A source whose columns are known. A text file's are all text until `read` types them."""

    table: Table
    columns: dict[str, str]
    #: Set for a text file.
    separator: str | None = None
    file: TextFile | None = None


@dataclass
class Reader:
    db: Database
    options: Options
    #: For copies of files that DuckDB cannot read as they are.
    folder: Path
    _texts: list[TextFile] = field(default_factory=list)

    def texts(self, files: Files | None) -> list[TextFile]:
        """The files as text, if that is what they are."""
        options = self.options
        if files and not self.db.reads_files:
            raise SqlminerError(f"Read {files.paths[0]} with spark.read, and pass the DataFrame.")
        if files is None or files.format not in ("text", "workbook"):
            return []
        named = [*columns.split(options.basket), *filter(None, [options.item])]
        texts = [
            text.open_text(path, options.encoding, self.folder)
            if files.format == "text"
            else workbook.open_sheet(path, options.sheet, named, self.folder)
            for path in files.paths
        ]
        self._texts += texts
        return texts

    def open(self, source: object, shape_of: Callable[[TextFile], Shape]) -> Opened:
        files = locate.files_in(source)
        if texts := self.texts(files):
            return self.open_texts(texts, shape_of)
        table = locate.open_typed(self.db, source, files)
        return Opened(table, self.db.columns(table))

    def open_texts(
        self, texts: Sequence[TextFile], shape_of: Callable[[TextFile], Shape]
    ) -> Opened:
        alike: dict[Shape, list[TextFile]] = defaultdict(list)
        for file in texts:
            alike[shape_of(file)].append(file)
        first = next(iter(alike))
        parts = [self._delimited(files, shape, first.names) for shape, files in alike.items()]
        table = self.db.union("delimited", parts)
        return Opened(table, dict.fromkeys(first.names, "VARCHAR"), first.separator, texts[0])

    def read(self, source: Opened, as_text: Sequence[str], typed: Sequence[str]) -> Table:
        """Some columns, stored, with the `typed` ones as the numbers or dates that they spell."""
        used = tuple(map(Column, dict.fromkeys([*as_text, *typed])))
        cells = self.db.table("sources/project", "cells", source=source.table, columns=used)
        projection = tuple(
            Alias(columns.typed(self.db, cells, name, self.options, source.separator or ""), name)
            for name in dict.fromkeys(typed)
        )
        # Keys are read from these copies: as numbers, 1.10 and 1.1 would be one.
        spelt = tuple(
            Alias(Column(name), as_written(name))
            for name in dict.fromkeys(as_text)
            if name in typed
        )
        rest = tuple(column for column in used if column.name not in typed)
        return self.db.view(
            "sources/project", "typed", source=cells, columns=projection + spelt + rest
        )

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
        """Say which row of which file DuckDB could not read."""
        try:
            yield
        except QueryError as error:
            line = re.search(r"CSV Error on Line: (\d+)\s+(.*)", error.reason, re.S)
            if not line:
                raise
            path = re.search(r"file = (.*)", str(error.__cause__))
            names = [file.name for file in self._texts if path and file.path.name in path[1]]
            advice = " Give the file's --encoding." if "unicode" in line[2].lower() else ""
            raise SqlminerError(
                f"Line {line[1]} of {names[0] if names else 'the file'} is malformed.{advice}\n"
                + line[2].strip()[:500]
            ) from error

    def _delimited(self, files: list[TextFile], shape: Shape, names: Sequence[str]) -> Table:
        own = {name.casefold(): Column(f"c{at}") for at, name in enumerate(shape.names)}
        if own.keys() != {name.casefold() for name in names}:
            raise SqlminerError(
                f"{files[0].name} has the columns {listing(shape.names)}, "
                f"but the first file has {listing(names)}."
            )
        cells = {name: fragment("sources/cell", column=own[name.casefold()]) for name in names}
        return self.db.view(
            "sources/delimited",
            files=locate.patterns(tuple(file.path for file in files)),
            types=Struct(tuple((column.name, "VARCHAR") for column in own.values())),
            separator=shape.separator,
            skip=shape.skip,
            filled=tuple(fragment("sources/trimmed", column=column) for column in own.values()),
            columns=tuple(Alias(cell, name) for name, cell in cells.items()),
        )


@contextmanager
def reading(db: Database, options: Options) -> Iterator[Reader]:
    with tempfile.TemporaryDirectory(prefix="sqlminer-") as folder:
        yield Reader(db, options, Path(folder))


def as_written(name: str) -> str:
    return f"{name} as written"

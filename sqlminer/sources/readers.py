"""The readers for other databases, Spark and scripts, and which reader a run gets."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from sqlminer.db.base import Database
from sqlminer.db.render import table_named
from sqlminer.db.steps import Rows, Topic
from sqlminer.db.values import Column, Struct, Table
from sqlminer.errors import SqlminerError
from sqlminer.options import Options
from sqlminer.records import Shape
from sqlminer.sources import locate, names, typed_files
from sqlminer.sources.fetch import fetch
from sqlminer.sources.reader import UNSEEN, Opened, Origin, Reader, Source

SCRIPT = Topic("script")


class ForeignReader(Reader):
    """Tables and queries are in PostgreSQL or SQLite."""

    def find(self, source: object, facts: int | None = None) -> Source:
        foreign = self.db.foreign
        if not (foreign and isinstance(source, str)) or locate.files_in(source):
            return super().find(source, facts)
        table = fetch(
            self.db, foreign, source, self._needed if facts is None else list, self.options
        )
        opened = Opened(table, self.db.columns(table), origin=Origin.TABLE)
        if foreign.where.kind == "sqlite":  # it keeps dates, and often numbers, as text
            separator = None if self.options.layout == "baskets" and facts is None else ","
            opened = replace(opened, separator=separator, origin=Origin.SQLITE)
        return Source(opened=opened)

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


class SparkReader(Reader):
    def find(self, source: object, facts: int | None = None) -> Source:
        if files := locate.files_in(source):
            raise SqlminerError(f"Read {files.paths[0]} with spark.read, and pass the DataFrame.")
        table = locate.open_typed(self.db, source, None)
        return Source(opened=Opened(table, self.db.columns(table), origin=Origin.SPARK))


class ScriptReader(Reader):
    """A script takes the source to have the columns that the options name."""

    def find(self, source: object, facts: int | None = None) -> Source:
        db, files, columns = self.db, locate.files_named(source), names.named(self.options)
        if files and files.format == "text":
            typed = [getattr(self.options, role.option) for role in names.ROLES if role.has_format]
            types = tuple((name, "VARCHAR") for name in dict.fromkeys(columns) if name not in typed)
            table: Rows = SCRIPT.csv(
                files=files.patterns, types=facts is None and types and Struct(types)
            )
        elif files:
            table = typed_files.unseen_rows(files)
        elif isinstance(source, str) and not locate.QUERY.match(source):
            table = table_named(source, db.dialect) or Table((source,))
        else:
            table = locate.open_typed(db, source, None)
        if facts:
            problem = "A script reads this table by position, but it has {examples} in a later column. Choose the columns in a SELECT."
            db.check(SCRIPT.later_facts(source=table, first=1 + facts), problem)
        if facts is not None:
            columns = ["item", "fact1", "fact2"][: 1 + facts] if facts else ["item of the catalog"]
            table = SCRIPT.by_position(source=table, names=tuple(map(Column, columns)))
        origin = Origin.UNSEEN_FILE if files else Origin.UNSEEN_TABLE
        return Source(opened=Opened(table, dict.fromkeys(columns, UNSEEN), origin=origin))


@contextmanager
def reader_for(db: Database, options: Options, shape: Shape) -> Iterator[Reader]:
    live = ForeignReader if db.foreign else Reader if db.reads_files else SparkReader
    with tempfile.TemporaryDirectory(prefix="sqlminer-") as folder:
        yield (live if db.live else ScriptReader)(db, options, shape, Path(folder))

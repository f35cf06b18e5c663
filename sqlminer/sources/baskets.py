"""The baskets layout: a basket a line, a row or a list."""

from dataclasses import replace

from sqlminer.db.steps import ANY, Rows, Topic
from sqlminer.db.values import Alias
from sqlminer.sources import layout, locate, text
from sqlminer.sources.layout import Layout
from sqlminer.sources.reader import Opened, Reader, Source
from sqlminer.sources.sample import Ragged, Reading
from sqlminer.sources.text import TextFile

FILES, LAYOUTS = Topic("files"), Topic("layouts")


def baskets(reader: Reader, source: Source, reading: Reading) -> Layout:
    if not (opened := source.opened):
        files = zip(source.texts, reading.ragged, strict=True)
        table = reader.union([_split(reader, *file) for file in files])
        opened = Opened(table, reader.db.columns(table), separator=",")
    found = layout.pick(reader, opened, reading)
    values = list(found.cells.values())
    types = {opened.columns[name] for name in reading.cells}
    # pandas holds a column of whole numbers as fractions if one is missing.
    if len(types) > 1 and types != {"BIGINT", "DOUBLE"}:
        values = [ANY.text(column=value) for value in values]
    item = values[0] if types.pop().endswith("]") else LAYOUTS.filled(cells=tuple(values))
    return replace(found, item=item, listed=True)


def _split(reader: Reader, file: TextFile, ragged: Ragged) -> Rows:
    """A ragged file: the columns that options name, and each line's other cells as a list."""
    db, header, separator = reader.db, ragged.header, ragged.separator
    shown = dict.fromkeys([*ragged.taken, *reader.mentioned(header.names)])
    lines = db.table(
        FILES.text_lines(
            files=locate.pattern(file.path), skip=header.skip, backslashes=file.backslashes
        )
    )
    if separator is None:
        separator = "," if db.rows(FILES.not_integers(text_lines=lines)) else " "
    marks = {"separator": separator, "escaped": text.escaped(separator)}
    problem = f"{file.name} has a line whose quote is not closed: {{examples}}."
    db.check(FILES.open_quotes(text_lines=lines, **marks), problem)
    return FILES.split_lines(
        text_lines=lines,
        padding=ragged.padding,
        count_last=ragged.count_last,
        header=header.written
        and tuple(n for at, n in enumerate(header.names, 1) if n != f"column{at}"),
        positions=tuple(header.names.index(name) + 1 for name in ragged.taken) or (0,),
        columns=tuple(
            Alias(FILES.nth(position=header.names.index(name) + 1), name) for name in shown
        ),
        **marks,
    )

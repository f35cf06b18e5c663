"""One word among a column's numbers makes it text. If --value then fails, say where the word is."""

import csv
from collections.abc import Iterator
from contextlib import contextmanager

from sqlminer.db.steps import Topic
from sqlminer.db.values import Column
from sqlminer.errors import QueryError, SqlminerError
from sqlminer.sources import text
from sqlminer.sources.reader import Opened, Reader

CELLS = Topic("cells")


@contextmanager
def explaining(reader: Reader, opened: Opened) -> Iterator[None]:
    """Only a failure is explained, since the user's SQL may deal with the word itself."""
    try:
        yield
    except SqlminerError as error:
        cause = error if isinstance(error, QueryError) else error.__cause__
        reason = cause.reason if isinstance(cause, QueryError) else ""
        if opened.origin.has_sample and ("VARCHAR" in reason or "convert string" in reason):
            _refuse_stray_word(reader, opened)
        raise


def _refuse_stray_word(reader: Reader, opened: Opened) -> None:
    found = {
        name: reader.db.row(CELLS.stray_word(source=opened.table, column=Column(name)))
        for name in reader.mentioned(opened.columns, "value")
        if opened.columns[name] == "VARCHAR"
    }
    strays = [name for name, cells in found.items() if 0 < cells.words <= cells.numbers]
    if not strays:
        return
    name = min(strays, key=lambda name: found[name].words)
    stray = found[name]
    place = _line(reader, opened, name, stray.word) or f"row {stray.place:,}"
    raise SqlminerError(
        f"--value must be a number, but column {name!r} has {stray.word!r} in {place}. "
        "Correct or empty that cell."
    )


def _line(reader: Reader, opened: Opened, name: str, word: str) -> str | None:
    """As an editor counts, with titles and empty lines."""
    at = list(opened.columns).index(name)
    for file in reader.texts.values() if opened.file else ():
        for number, line in enumerate(text.lines(file), 1):
            if word in line:
                cells = next(csv.reader([line], delimiter=opened.separator or ","))
                if [cell.strip() for cell in cells[at : at + 1]] == [word]:
                    return f"line {number:,} of {file.name}"
    return None

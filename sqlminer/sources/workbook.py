"""A sheet of a workbook, as a CSV file that is then read like any other."""

import csv
from collections.abc import Sequence
from pathlib import Path
from tempfile import NamedTemporaryFile

from sqlminer.errors import SqlminerError, listing
from sqlminer.sources import text


def open_sheet(path: Path, sheet: str | None, named: Sequence[str], folder: Path) -> text.TextFile:
    """The sheet asked for; otherwise the only one that has rows, or the named columns."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_path(path)
        names = book.sheet_names
        if sheet is not None:
            asked = [name for name in names if name.strip().casefold() == sheet.strip().casefold()]
            names = asked or [name for at, name in enumerate(names, 1) if str(at) == sheet]
            if not names:
                raise SqlminerError(
                    f"{path} has no sheet {sheet!r}. It has {listing(book.sheet_names)}."
                )
        files = {}
        for name in names:
            with NamedTemporaryFile(
                "w", encoding="utf-8", newline="", dir=folder, delete=False
            ) as copy:
                rows = book.get_sheet_by_name(name).to_python()
                csv.writer(copy).writerows(map(_cell, row) for row in rows)
            files[name] = text.sampled(f"{path}, sheet {name!r}", Path(copy.name), ",")
    except (CalamineError, OSError) as error:
        raise SqlminerError(f"Cannot read {path}: {error}") from error

    filled = {name: file for name, file in files.items() if file.rows(",")} or files
    wanted = {name.casefold() for name in named}
    fitting = [
        file
        for file in filled.values()
        if any(wanted <= {cell.casefold() for cell in row} for _, row in file.rows(","))
    ]
    if len(filled) > 1 and len(fitting) != 1:
        raise SqlminerError(
            f"{path} has several sheets: {listing(filled)}. Choose one with --sheet."
        )
    return fitting[0] if fitting else next(iter(filled.values()))


def _cell(value: object) -> object:
    if isinstance(value, float):  # a sheet shows 15 digits, and whole numbers without a point
        return f"{value:.15g}"
    # A cell's line break would end a basket.
    return " ".join(value.splitlines()) if isinstance(value, str) else value

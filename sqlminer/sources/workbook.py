"""A sheet of a workbook, as a CSV file that is then read like any other."""

import csv
from collections.abc import Sequence
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from sqlminer.errors import SqlminerError, listing
from sqlminer.sources import mending, text


def open_sheet(
    path: Path,
    sheet: str | None,
    named: Sequence[str],
    amounts: set[str],
    taken: set[str],
    folder: Path,
) -> text.TextFile:
    """The sheet asked for; otherwise the only one that has rows, or the named columns.

    `amounts` are the names, case-folded, of the columns that are added up. `taken` names the
    sheets that the baskets came from, which a table about items is not in.
    """
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_path(path)
        names = book.sheet_names
        names = [name for name in names if _title(path, name) not in taken] or names
        if taken and str(sheet).strip().casefold() not in (n.strip().casefold() for n in names):
            sheet = None  # it was the baskets'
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
                rows = _rows(book, name, amounts, has_merges=path.suffix.lower() != ".ods")
                csv.writer(copy).writerows(map(_cell, row) for row in rows)
            files[name] = text.sampled(_title(path, name), Path(copy.name), ",")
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
            f"{path} has several sheets: {listing(filled)}. "
            + (
                "Save the one that is meant as a file of its own."
                if taken
                else "Choose one with --sheet."
            )
        )
    return fitting[0] if fitting else next(iter(filled.values()))


def _title(path: Path, sheet: str) -> str:
    return f"{path}, sheet {sheet!r}"


def _rows(book: Any, name: str, amounts: set[str], has_merges: bool) -> list[list[object]]:
    sheet = book.get_sheet_by_name(name, load_merged_cells=has_merges)
    rows: list[list[object]] = sheet.to_python(skip_empty_area=False)
    # An order number merged down its lines belongs to each of them. An amount counts once.
    summed = {
        at
        for row in rows[:50]
        for at, cell in enumerate(row)
        if isinstance(cell, str) and cell.strip().casefold() in amounts
    }
    for (top, column), (bottom, _) in sheet.merged_cell_ranges if has_merges else ():
        for row in rows[top + 1 : bottom + 1] if column not in summed else ():
            row[column : column + 1] = rows[top][column : column + 1]
    if rows and mending.FOOTER.fullmatch("".join(map(str, rows[-1])).strip()):
        rows.pop()
    return [row[sheet.start[1] :] for row in rows]


def _cell(value: object) -> object:
    if isinstance(value, float):  # a sheet shows 15 digits, and whole numbers without a point
        return int(value) if value.is_integer() and abs(value) <= 2**53 else f"{value:.15g}"
    # A cell's line break would end a basket.
    return " ".join(value.splitlines()) if isinstance(value, str) else value

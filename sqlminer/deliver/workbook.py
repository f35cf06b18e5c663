"""Writes tables as the sheets of a workbook."""

import zipfile
from collections.abc import Mapping
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path
from typing import Any

from sqlminer.db.duck import DuckDB
from sqlminer.db.steps import Call, Topic
from sqlminer.db.values import Column
from sqlminer.deliver import ownership
from sqlminer.errors import SqlminerError

FILES = Topic("files")
_SHEET_ROWS = 2**20 - 1
_CELL_CHARACTERS = 32_767


def write(db: DuckDB, tables: Mapping[str, Call], target: Path, overwrite: bool) -> None:
    import xlsxwriter

    with ownership.one_file(target, overwrite) as draft:
        sheets = {name: _fitting(db, name, rows) for name, rows in tables.items()}
        settings = {
            "constant_memory": True,
            "remove_timezone": True,
            "tmpdir": draft.parent,
            "use_zip64": True,
        }
        book = xlsxwriter.Workbook(draft, settings)
        for name, rows in sheets.items():
            _fill(book, name, *db.run(rows))
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise OSError(str(error)) from error
        with zipfile.ZipFile(draft, "a") as archive:
            archive.comment = ownership.SEAL


def sheets(file: Path) -> list[str]:
    from python_calamine import CalamineWorkbook

    return list(CalamineWorkbook.from_path(file).sheet_names)


def _fitting(db: DuckDB, name: str, rows: Call) -> Call:
    """The rows, stored, if a sheet can hold them."""
    table = db.table(FILES.first_rows(source=rows, most=_SHEET_ROWS + 1))
    if table.rows > _SHEET_ROWS:
        raise SqlminerError(f"{name} has more rows than a sheet holds. Use parquet or csv.")
    lengths = tuple(
        FILES.length(column=Column(c)) for c, type in db.columns(table).items() if type != "DOUBLE"
    )
    if (db.row(FILES.longest(source=table, lengths=lengths)).characters or 0) > _CELL_CHARACTERS:
        raise SqlminerError(
            f"{name} has text of over {_CELL_CHARACTERS:,} characters, which no cell holds. Use parquet or csv."
        )
    return FILES.first_rows(source=table, most=_SHEET_ROWS)


def _fill(book: Any, name: str, columns: list[str], rows: list[tuple[Any, ...]]) -> None:
    bold, day, time = map(
        book.add_format,
        ({"bold": True}, {"num_format": "yyyy-mm-dd"}, {"num_format": "yyyy-mm-dd hh:mm"}),
    )
    sheet = book.add_worksheet(name)
    sheet.freeze_panes(1, 0)
    sheet.set_column(0, len(columns), 16)
    sheet.autofilter(0, 0, len(rows), len(columns) - 1)
    for column, title in enumerate(columns):
        sheet.write_string(0, column, title, bold)
    for at, row in enumerate(rows, 1):
        for column, value in enumerate(row):
            kind = type(value)
            if kind is float or (kind in (int, Decimal) and -1e15 < value < 1e15):
                sheet.write_number(at, column, value)
            elif kind is bool:
                sheet.write_boolean(at, column, value)
            elif kind in (date, datetime):
                sheet.write_datetime(at, column, value, time if kind is datetime else day)
            elif value is not None:  # text, never a formula or a link; long codes keep their digits
                sheet.write_string(at, column, str(value))

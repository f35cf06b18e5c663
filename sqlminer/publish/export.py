"""A model as a star schema of files, which a dashboard can keep open during a refresh."""

import zipfile
from collections.abc import Iterable, Mapping
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

from sqlminer.db.duck import DuckDB, Relation, translated
from sqlminer.db.templates import Alias, Column
from sqlminer.errors import SqlminerError, listing
from sqlminer.publish import files, ownership

FORMATS = ("parquet", "csv", "xlsx")
#: Exported unless others are named. The views left out can be far larger than the rules.
VIEWS = (
    *("rules", "rule_items", "items", "pairs", "itemsets", "key_rules", "rule_measures"),
    *("rule_periods", "negative_rules", "groups", "rule_changes"),
)
_SHEET_ROWS = 2**20 - 1


def write(
    db: DuckDB,
    views: Mapping[str, Relation],
    absent: Iterable[str],
    run_id: str,
    name: str,
    format: str,
    folder: Path,
    overwrite: bool,
) -> list[Path]:
    """`absent` are the views that this model lacks, whose files an earlier export may have left."""
    if format not in FORMATS:
        raise SqlminerError(f"The format must be one of {listing(FORMATS)}, not {format!r}.")
    with db.scratch():
        flat = {view: _flat(db, rows, run_id) for view, rows in views.items()}
        if format == "xlsx":
            target = folder if folder.suffix == ".xlsx" else folder / f"{Path(name).name}.xlsx"
            with ownership.one_file(target, overwrite) as draft:
                _write_workbook(flat, draft)
                with zipfile.ZipFile(draft, "a") as archive:
                    archive.comment = ownership.SEAL
            return [target]
        names, stale = ([f"{view}.{format}" for view in some] for some in (views, absent))
        with ownership.several_files(folder, names, stale, overwrite) as drafts:
            for rows, draft in zip(flat.values(), drafts, strict=True):
                files.write(db, rows, format, draft)
    return [folder / name for name in names]


def _flat(db: DuckDB, rows: Relation, run_id: str) -> Relation:
    source = db.register("view", rows)
    scalars = [
        name for name, type in db.columns(source).items() if type[-1] != "]" and name != "run_id"
    ]
    return db.relation(
        "sources/project", source=source, columns=(Alias(run_id, "run_id"), *map(Column, scalars))
    )


def _write_workbook(views: Mapping[str, Relation], path: Path) -> None:
    import xlsxwriter

    with xlsxwriter.Workbook(path, {"constant_memory": True, "remove_timezone": True}) as book:
        book.set_properties({"author": "sqlminer"})
        bold, day, time = map(
            book.add_format,
            ({"bold": True}, {"num_format": "yyyy-mm-dd"}, {"num_format": "yyyy-mm-dd hh:mm"}),
        )
        for name, rows in views.items():
            with translated("export"):
                table = rows.limit(_SHEET_ROWS + 1).fetchall()
            if len(table) > _SHEET_ROWS:
                raise SqlminerError(f"{name} has more rows than a sheet holds. Use parquet or csv.")
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, len(rows.columns), 16)
            sheet.autofilter(0, 0, len(table), len(rows.columns) - 1)
            for at, row in enumerate([rows.columns, *table]):
                for column, value in enumerate(row):
                    if isinstance(value, date):
                        sheet.write_datetime(
                            at, column, value, time if isinstance(value, datetime) else day
                        )
                    elif isinstance(value, float) or (
                        isinstance(value, int | Decimal) and -1e15 < value < 1e15
                    ):
                        sheet.write(at, column, value)
                    elif (
                        value is not None
                    ):  # text, never a formula or a link; long codes keep their digits
                        sheet.write_string(at, column, str(value), None if at else bold)

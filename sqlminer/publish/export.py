"""A model as a star schema of files, which a dashboard can keep open during a refresh."""

import tempfile
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

from sqlminer.db.duck import DuckDB, Relation, translated
from sqlminer.db.templates import Alias, Column
from sqlminer.errors import SqlminerError, listing
from sqlminer.publish import files

FORMATS = ("parquet", "csv", "xlsx")
#: Exported unless others are named. The views left out can be far larger than the rules.
VIEWS = (
    *("rules", "rule_items", "items", "pairs", "itemsets", "key_rules", "rule_measures"),
    *("rule_periods", "negative_rules", "groups", "rule_changes"),
)
_SHEET_ROWS = 2**20 - 1


def write(
    db: DuckDB, views: Mapping[str, Relation], run_id: str, name: str, format: str, folder: Path
) -> list[Path]:
    if format not in FORMATS:
        raise SqlminerError(f"The format must be one of {listing(FORMATS)}, not {format!r}.")
    targets = [folder / f"{view}.{format}" for view in views]
    if format == "xlsx":
        targets = [folder if folder.suffix == ".xlsx" else folder / f"{Path(name).name}.xlsx"]
    for target in targets:
        if target.exists() and not _is_ours(db, target):
            raise SqlminerError(f"{target} is not an export of sqlminer's. Choose another folder.")

    with db.scratch(), replacing(targets) as drafts:
        flat = {view: _flat(db, rows, run_id) for view, rows in views.items()}
        if format == "xlsx":
            _write_workbook(flat, drafts[0])
        else:
            for rows, draft in zip(flat.values(), drafts, strict=True):
                files.write(db, rows, format, draft)
    return targets


@contextmanager
def replacing(targets: list[Path]) -> Iterator[list[Path]]:
    """Drafts that take the targets' places, each at once, when all have been written."""
    try:
        targets[0].parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".sqlminer-", dir=targets[0].parent) as folder:
            drafts = [Path(folder, f"{at}.part") for at in range(len(targets))]
            yield drafts
            for draft, target in zip(drafts, targets, strict=True):
                draft.replace(target)
    except OSError as error:
        raise SqlminerError(f"Cannot write to {targets[0].parent}: {error}") from error


def _flat(db: DuckDB, rows: Relation, run_id: str) -> Relation:
    source = db.register("view", rows)
    scalars = [
        name for name, type in db.columns(source).items() if type[-1] != "]" and name != "run_id"
    ]
    return db.relation(
        "sources/project", source=source, columns=(Alias(run_id, "run_id"), *map(Column, scalars))
    )


def _is_ours(db: DuckDB, file: Path) -> bool:
    try:
        if file.suffix == ".xlsx":
            with zipfile.ZipFile(file) as book:
                return b">sqlminer<" in book.read("docProps/core.xml")
        if file.suffix == ".csv":
            with file.open("rb") as stream:
                return stream.read(7) == b"run_id,"
        return next(iter(db.describe("sources/parquet", files=(str(file),)))) == "run_id"
    except (OSError, KeyError, zipfile.BadZipFile, SqlminerError):
        return False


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

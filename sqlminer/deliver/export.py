"""A model as a star schema of files or tables, which a dashboard can keep open during a refresh."""

import json
from collections.abc import Sequence
from pathlib import Path

from sqlminer.analyses import NAMES, VIEWS, itemsets, rules
from sqlminer.db.connections import OTHER_FORMATS
from sqlminer.db.duck import DuckDB
from sqlminer.db.foreign import Address
from sqlminer.db.steps import ANY, Call, Rows, Topic
from sqlminer.db.values import Alias, Column
from sqlminer.deliver import files, ownership, postgresql, workbook
from sqlminer.errors import SqlminerError, listing
from sqlminer.options import SPECS
from sqlminer.store.stored import Stored

DELIVER = Topic("deliver")
FORMATS = ("parquet", "csv", "xlsx")
#: Exported unless others are named. The rules come first, as a workbook's first sheet.
USUAL = sorted((name for name in VIEWS if VIEWS[name].exported), key=lambda name: name != "rules")


def write(
    db: DuckDB,
    model: Stored,
    views: Sequence[str],
    name: str,
    format: str | None,
    to: Path,
    overwrite: bool,
) -> list[Path]:
    format, tables = _format(format, to), star(model, views)
    if format == "xlsx":
        workbook.write(db, tables, target := _workbook(to, name), overwrite)
        return [target]
    names, stale = ([f"{view}.{format}" for view in some] for some in (tables, _absent(model)))
    with ownership.several_files(to, names, stale, overwrite) as drafts:
        for rows, draft in zip(tables.values(), drafts, strict=True):
            files.write(db, rows, format, draft)
    return [to / name for name in names]


def to_postgresql(
    db: DuckDB, model: Stored, views: Sequence[str], schema: str, to: Address
) -> list[str]:
    tables = star(model, views)
    postgresql.write(db, tables, _absent(model), to, schema)
    return [f"{schema}.{name}" for name in tables]


def _absent(model: Stored) -> set[str]:
    """What an export of another model may have left."""
    absent = set(NAMES) - set(model.views)
    return absent if model.by else absent | {"item_groups"}


def star(model: Stored, views: Sequence[str]) -> dict[str, Call]:
    """The tables to export, by name: scalar columns only, each row with its run's id."""
    chosen = [*(views or (name for name in USUAL if name in model.views)), "run"]
    tables: dict[str, Rows] = {name: model.view(name) for name in chosen}
    if model.by and "items" in tables:  # a dimension has one row per key
        about = tuple(map(Column, itemsets.catalog_columns(model)))
        totals = model.bind(DELIVER.item_totals, about=about)
        tables |= {"items": totals, "item_groups": model["items"]}
    # Queries and paths say too much to those who get the files.
    harmless = {
        n: value
        for n, value in model.options.given().items()
        if SPECS[n].kind not in ("SQL", "SOURCE")
    }
    hidden = {
        "source": ANY.text(column=None),
        "source_db": ANY.text(column=None),
        "options": json.dumps(harmless),
    }

    def flat(name: str, rows: Rows) -> Call:
        scalars = (
            n for n, type in model.db.columns(rows).items() if type[-1] != "]" and n != "run_id"
        )
        columns = (
            Alias(hidden[n], n) if name == "run" and n in hidden else Column(n) for n in scalars
        )
        return ANY.project(source=rows, columns=(Alias(model.run.run_id, "run_id"), *columns))

    return {name: flat(name, rows) for name, rows in tables.items()}


def earlier(to: Path | Address, schema: str) -> dict[str | None, list[str]]:
    """The tables of the exports that are there, by format."""
    if isinstance(to, Address):
        return {None: postgresql.written_in(to, schema)}
    found: dict[str | None, list[str]] = {}
    for file in map(Path, ownership.written_in(to)):
        found.setdefault(file.suffix[1:], []).append(file.stem)
    if ownership.is_sealed(book := _workbook(to, schema)):
        found["xlsx"] = workbook.sheets(book)
    return found or {None: []}


def as_before(there: Sequence[str], views: Sequence[str]) -> list[str]:
    """The views that were exported; and if those were the usual ones, any that have joined them."""
    basic = [view.name for module in (itemsets, rules) for view in module.ANALYSIS.views]
    were_usual = all(name in there for name in basic if name in USUAL and name in views)
    wanted = dict.fromkeys([*USUAL, *there] if were_usual else there)
    return [name for name in wanted if name in views and name != "run"]


def _workbook(to: Path, schema: str) -> Path:
    return to if to.suffix.lower() == ".xlsx" else to / f"{Path(schema).name}.xlsx"


def _format(asked: str | None, to: Path) -> str:
    named = "" if to.is_dir() else to.suffix.lower().lstrip(".")
    format = asked or ("xlsx" if named == "xlsx" else "parquet")
    if format not in FORMATS:
        raise SqlminerError(f"The format must be one of {listing(FORMATS)}, not {format!r}.")
    is_files = OTHER_FORMATS.search(f".{named}") or named in ("duckdb", "db")
    if is_files and not named == format == "xlsx":
        made = "one .xlsx workbook" if format == "xlsx" else f"a folder of {format} files"
        raise SqlminerError(
            f"This export is {made}, and the name {to} says otherwise. Change --to or --format."
        )
    return format

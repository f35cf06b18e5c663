"""Writes rows as CSV, JSON or Parquet."""

from pathlib import Path

from sqlminer.db.duck import DuckDB
from sqlminer.db.steps import ANY, Rows, Topic
from sqlminer.db.values import Alias, Column, Verbatim

FILES = Topic("files")
_FORMATS = {"csv": "csv, HEADER true", "json": "json, ARRAY true", "parquet": "parquet"}
_FORMULA_STARTS = tuple("=+-@\t\r")


def write(db: DuckDB, rows: Rows, format: str, path: Path) -> None:
    columns = (
        tuple(_for_spreadsheet(*c) for c in db.columns(rows).items())
        if format == "csv"
        else Verbatim("*")
    )
    db.run(
        FILES.write(
            rows=ANY.project(source=rows, columns=columns),
            file=str(path),
            format=Verbatim(_FORMATS[format]),
        )
    )


def _for_spreadsheet(name: str, type: str) -> Alias:
    value: object = Column(name)
    if type.endswith("]"):
        value = FILES.as_json(column=value)
    elif type.startswith(("VARCHAR", "ENUM", "JSON")):
        value = FILES.not_a_formula(column=value)
    return Alias(value, "'" + name if name.startswith(_FORMULA_STARTS) else name)

"""Writes a relation as CSV or JSON."""

from pathlib import Path

from sqlminer.db.duck import DuckDB, Relation
from sqlminer.db.templates import Alias, Column, fragment

_FORMULA_STARTS = tuple("=+-@\t\r")


def write(db: DuckDB, rows: Relation, format: str, path: Path) -> None:
    with db.scratch():
        source = db.register("output", rows)
        if format == "csv":
            columns = tuple(_for_spreadsheet(*column) for column in db.columns(source).items())
            source = db.view("sources/project", source=source, columns=columns)
        db.rows("duckdb/copy", source=source, file=str(path), **{format: True})


def _for_spreadsheet(name: str, type: str) -> Alias:
    value: object = Column(name)
    if type.endswith("]"):
        value = fragment("duckdb/as_json", column=value)
    elif type.startswith(("VARCHAR", "ENUM", "JSON")):
        value = fragment("duckdb/not_a_formula", column=value)
    return Alias(value, "'" + name if name.startswith(_FORMULA_STARTS) else name)

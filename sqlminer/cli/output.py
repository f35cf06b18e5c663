"""Prints rows: a table for people, CSV or JSON for programs."""

import shutil
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from sqlminer.cli.common import printable, tell
from sqlminer.db.duck import Connection, DuckDB, Relation, translated
from sqlminer.publish import files

TABLE_ROWS = 20
# A table leaves these out: the text columns and the measures say the same to a reader.
_FOR_PROGRAMS = {
    *("rule_id", "itemset_id", "antecedent_items", "consequent_items", "group_id"),
    *("antecedent_count", "consequent_count", "leverage", "conviction"),
}


def print_rows(
    con: Connection, rows: Relation, format: str, limit: int | None, *, all_columns: bool = False
) -> None:
    if format == "table":
        _print_table(rows, TABLE_ROWS if limit is None else limit, all_columns)
        return
    with tempfile.TemporaryDirectory(prefix="sqlminer-") as folder:
        path = Path(folder, "rows")
        files.write(DuckDB(con), rows if limit is None else rows.limit(limit), format, path)
        sys.stdout.flush()
        with path.open("rb") as written:
            shutil.copyfileobj(written, sys.stdout.buffer)


def _print_table(relation: Relation, limit: int, all_columns: bool) -> None:
    with translated("output"):
        rows = relation.limit(limit + 1).fetchall()
    names = relation.columns
    shown = [at for at, name in enumerate(names) if all_columns or _worth_showing(name, names)]
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    if len(rows) == 1 and len(shown) > 8:  # reads better downwards
        table.add_column("column")
        table.add_column("value", overflow="fold")
        for at in shown:
            table.add_row(Text(names[at]), _cell(rows[0][at]))
    else:
        for at in shown:
            numeric = any(isinstance(row[at], int | float) for row in rows)
            table.add_column(
                Text(names[at].removesuffix("_label")),
                justify="right" if numeric else "left",
                overflow="fold",
                no_wrap=numeric,
            )
        for row in rows[:limit]:
            table.add_row(*(_cell(row[at], names[at]) for at in shown))
    Console(width=None if sys.stdout.isatty() else 200).print(table)
    if len(rows) > limit:
        tell(f"The first {limit:,} rows. For more, use --limit or --format csv.")


def _worth_showing(name: str, names: Sequence[str]) -> bool:
    if "antecedent" in names:
        return name not in _FOR_PROGRAMS | {"size", "baskets"}
    if f"{name}_label" in names:
        return False
    if "partner" in names:
        return name not in _FOR_PROGRAMS
    return "itemset" not in names or name not in _FOR_PROGRAMS | {"items"}


def _cell(value: object, column: str = "") -> Text:
    if isinstance(value, float):
        text = f"{value:,.0f}" if abs(value) >= 1000 else f"{value:#.3g}".rstrip(".")
    elif (
        isinstance(value, int)
        and not isinstance(value, bool)
        and column.endswith(("count", "baskets"))
    ):
        text = f"{value:,}"
    else:
        text = "" if value is None else str(value)
    return Text(printable(text))

"""Prints rows: a table for people, CSV or JSON for programs."""

import shutil
import sys
import tempfile
import textwrap
from collections.abc import Sequence
from pathlib import Path

from sqlminer.cli.common import printable, tell
from sqlminer.db.duck import Connection, DuckDB, Relation
from sqlminer.db.failures import translated
from sqlminer.deliver import files
from sqlminer.deliver.display import cell_text, columns_for_people
from sqlminer.deliver.shortlist import WIDTH, Screen

TABLE_ROWS = 20


def print_rows(
    con: Connection,
    rows: Relation,
    format: str,
    limit: int | None,
    view: str | None = None,
    *,
    all_columns: bool = False,
) -> None:
    if format == "table":
        wanted = rows.columns if all_columns else columns_for_people(view, rows.columns)
        _print_table(rows, limit, wanted, as_named=all_columns)
        return
    with tempfile.TemporaryDirectory(prefix="sqlminer-") as folder:
        path = Path(folder, "rows")
        with (db := DuckDB(con)).scratch():
            files.write(db, db.register(rows if limit is None else rows.limit(limit)), format, path)
        sys.stdout.flush()
        with path.open("rb") as written:
            shutil.copyfileobj(written, sys.stdout.buffer)


def print_screen(screen: Screen, limit: int | None) -> None:
    if screen.note:
        tell_wrapped(screen.note + "\n")
    if screen.columns:
        _print_table(screen.rows, limit, screen.columns, width=WIDTH)
    else:
        _print_table(screen.rows, limit, columns_for_people(screen.view, screen.rows.columns))


def tell_wrapped(message: str) -> None:
    lines = (
        textwrap.fill(line, WIDTH, break_on_hyphens=False, break_long_words=False)
        for line in message.split("\n")
    )
    tell("\n".join(lines))


def _print_table(
    relation: Relation,
    limit: int | None,
    wanted: Sequence[str],
    as_named: bool = False,
    width: int = 200,
) -> None:
    """`width` holds where the output is no terminal."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    limit = TABLE_ROWS if limit is None else limit
    with translated("output"):
        rows = relation.limit(limit + 1).fetchall()
    names = relation.columns
    empty = {
        n
        for at, n in enumerate(names)
        if n in ("indirect_norm", "alpha") and all(row[at] is None for row in rows)
    }
    shown = [at for at, name in enumerate(names) if name in wanted and name not in empty]

    def cell(row: tuple[object, ...], at: int) -> Text:
        return Text(printable(cell_text(row[at], names[at])))

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    if len(rows) == 1 and len(shown) > 10:  # reads better downwards
        table.add_column("column")
        table.add_column("value", overflow="fold")
        for at in shown:
            table.add_row(Text(printable(names[at])), cell(rows[0], at))
    else:
        for at in shown:
            numeric = any(isinstance(row[at], int | float) for row in rows)
            title = Text(printable(names[at] if as_named else names[at].removesuffix("_label")))
            table.add_column(
                title, justify="right" if numeric else "left", overflow="fold", no_wrap=numeric
            )
        for row in rows[:limit]:
            table.add_row(*(cell(row, at) for at in shown))
    Console(width=None if sys.stdout.isatty() else width).print(table)
    sys.stdout.flush()
    if len(rows) > limit:
        tell(
            f"The first {'row' if limit == 1 else f'{limit:,} rows'}. For more, use --limit or --format csv."
        )

"""Exports that write an order's key, or its other cells, only on its first line."""

from dataclasses import replace

from sqlminer.db.steps import Call, Rows, Topic
from sqlminer.db.values import Alias, Column, Table
from sqlminer.errors import listing
from sqlminer.sources.advice import Unclear
from sqlminer.sources.as_is import guesswork
from sqlminer.sources.reader import Opened, Reader

LAYOUTS, CHECKS, LINES = Topic("layouts"), Topic("checks"), Topic("lines")
_LINE = Column("line of the source")


def keys_filled_down(opened: Opened, keys: list[str]) -> Opened:
    filled = tuple(Alias(LAYOUTS.filled_down(column=Column(key), line=_LINE), key) for key in keys)
    numbered = LAYOUTS.numbered(source=opened.table, line=_LINE)
    return replace(opened, table=LAYOUTS.replaced(source=numbered, columns=filled, more=None))


def on_first_lines(
    reader: Reader, opened: Opened, stored: Table, keys: list[str], names: list[str]
) -> list[str]:
    """The columns that every basket has on its first line, and on no other."""
    db, key_columns = reader.db, tuple(map(Column, keys))
    present = tuple(LINES.present(column=key) for key in key_columns)

    def once(name: str, source: Rows, line: Column | None) -> bool:
        test = db.row(
            CHECKS.once_per_basket(
                source=source, column=Column(name), keys=key_columns, present=present, line=line
            )
        )
        if not test.baskets or test.in_all or reader.options.fill_down is not None:
            return bool(test.baskets and (test.in_all or reader.options.fill_down))
        if line:
            _refuse_first_lines(reader, name)
        return not line

    # Only a column that passes the other tests is worth reading again, in order.
    found = [
        name
        for name in names
        if db.row(CHECKS.filled(source=stored, column=Column(name))).has_gaps
        and once(name, stored, None)
        and once(name, LAYOUTS.numbered(source=opened.table, line=_LINE), _LINE)
    ]
    if found:
        reader.notes.append(
            f"Read from each basket's first line, for all its lines: {listing(found)}."
        )
    return found


@guesswork
def _refuse_first_lines(reader: Reader, name: str) -> None:
    raise Unclear(
        f"{name!r} stands on the first line of some baskets, and on no other line. If it holds "
        "for the whole basket, add --fill-down; if for that line alone, --no-fill-down.",
        fill_down=True,
    )


def spread(table: Rows, keys: list[str], names: list[str], more: object) -> Call:
    key_columns = tuple(map(Column, keys))
    filled = (
        Alias(LAYOUTS.of_basket(column=Column(name), keys=key_columns), name) for name in names
    )
    return LAYOUTS.replaced(source=table, columns=tuple(filled), more=more)

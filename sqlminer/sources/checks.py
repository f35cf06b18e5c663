"""Refuses lines that would give a wrong answer."""

from collections.abc import Callable

from sqlminer.db.render import Renderer
from sqlminer.db.steps import ANY, Rows, Topic
from sqlminer.db.values import Alias, Column, Table
from sqlminer.errors import SqlminerError, counted
from sqlminer.sources.advice import Unclear
from sqlminer.sources.layout import Layout
from sqlminer.sources.reader import Origin, Reader

CHECKS = Topic("checks")
_LOOKS = {
    "sum": "a sum",
    "missing": "one without a key",
    "header": "the header again",
    "note": "a footnote",
}
_ODD_ITEM = "An item must be text, a number or a date, not {examples}."
_ROUNDED = (
    "Ids such as {examples} have been rounded, as spreadsheets do, and their last digits are lost. "
    "Export the data again, with that column as text."
)


def refuse_odd_lines(reader: Reader, layout: Layout, lines: Table) -> None:
    type = reader.db.columns(lines)["item"]
    if type.endswith("]") or type.startswith(("STRUCT", "MAP", "UNION", "BLOB")):
        raise SqlminerError(_ODD_ITEM.format(examples=type))
    for check in _CHECKS.get(layout.opened.origin, ()):
        check(reader, layout, lines)


def _refuse_rounded_ids(reader: Reader, layout: Layout, lines: Table) -> None:
    db, types = reader.db, reader.db.columns(lines)
    # The wide layout makes up its items' names, from numbers that are no ids.
    ids = ["basket"] if reader.options.layout == "wide" else ["basket", "item"]
    for column in map(Column, [*ids, "customer"] if reader.shape.has_customers else ids):
        if types[column.name] in ("FLOAT", "DOUBLE"):
            bits = 24 if types[column.name] == "FLOAT" else 53
            db.check(CHECKS.inexact(lines=lines, column=column, bits=bits), _ROUNDED)
        elif "VARCHAR" in types[column.name]:
            db.check(CHECKS.rounded(lines=lines, column=column), _ROUNDED)
            db.check(CHECKS.cut_short(lines=lines, column=column), _ROUNDED)


def _refuse_unseen_item(reader: Reader, layout: Layout, lines: Table) -> None:
    reader.db.check(CHECKS.odd_item(lines=lines), f"{_ODD_ITEM} Unnest or cast it in a SELECT.")


def _refuse_unseen_key(reader: Reader, layout: Layout, lines: Table) -> None:
    db, names = reader.db, tuple(layout.opened.columns)[:50]
    problem = "The row {examples} is a sum or a header, not a basket. Remove it, or leave it out with --where."
    db.check(CHECKS.odd_key(lines=lines, names=names, numbered=False), problem)
    repeated = CHECKS.header_row(lines=lines, name=reader.options.item)
    db.check(repeated, "The header, with {examples}, is repeated among the rows. Remove it.")


def _refuse_gaps_in_keys(reader: Reader, layout: Layout, lines: Table) -> None:
    asks = reader.options.fill_down is None and layout.keys and not layout.listed
    keyless = _blank_repeats(reader, layout, lines) if asks else 0
    if layout.opened.origin is Origin.FILE:
        _refuse_odd_key(reader, layout, lines, **({"fill_down": True} if keyless else {}))
    if keyless:
        raise Unclear(
            f"Basket keys do not repeat, and {counted(keyless, 'row')} with an item have none. If "
            "those belong to the basket above, add --fill-down; to skip them, --no-fill-down.",
            fill_down=True,
        )


def leaving_out(reader: Reader, column: str, value: str, is_key: bool = False) -> str:
    """A --where that also leaves out the rows with this value."""
    condition = CHECKS.other_than(column=Column(column), value=value)
    if is_key:
        pattern = "%total" if value.lower().endswith("total") else value
        condition = CHECKS.unlike(column=Column(column), pattern=pattern)
    text, where = Renderer("duckdb").statement(condition), reader.options.where
    return f"({where}) AND {text}" if where else text


def _refuse_odd_key(reader: Reader, layout: Layout, lines: Table, **more: object) -> None:
    db, names = reader.db, tuple(layout.opened.columns)[:50]
    if db.columns(lines)["basket"] != "VARCHAR":
        return
    numbered = db.row(CHECKS.numbered_key(lines=lines)).found
    if found := db.rows(CHECKS.odd_key(lines=lines, names=names, numbered=numbered)):
        odd, key = found[0], next(iter(layout.keys))
        if odd.kind == "header" and odd.example != key:
            raise SqlminerError(
                "The header is repeated among the rows, with its columns in another order. Save each "
                "export as a file, and name them with a pattern such as 'exports/*.csv'."
            )
        looks = _LOOKS[odd.kind]
        raise Unclear(
            f"The row {odd.example!r} looks like {looks}, not a basket. Remove it, or leave it out with --where.",
            where=leaving_out(reader, key, odd.example, is_key=True),
            **more,
        )


def _blank_repeats(reader: Reader, layout: Layout, lines: Table) -> int:
    """How many rows lack a key, if keys seem to stand only on their baskets' first rows."""
    db = reader.db
    rows: Rows = lines
    if named := reader.mentioned(layout.keys, "where"):  # which has dropped those rows
        columns = Alias(layout.keys[named[0]], "basket"), Alias(layout.item, "item")
        rows = ANY.project(source=layout.table, columns=columns)
    keyless = int(db.row(CHECKS.keyless(lines=rows)).lines)
    keys = keyless and db.row(CHECKS.repeated_keys(lines=rows))
    return keyless if keys and keys.filled and 3 * keys.repeats < keyless else 0


_CHECKS: dict[Origin, tuple[Callable[[Reader, Layout, Table], None], ...]] = {
    Origin.FILE: (_refuse_rounded_ids, _refuse_gaps_in_keys),
    Origin.FRAME: (_refuse_rounded_ids, _refuse_gaps_in_keys),
    Origin.SQLITE: (_refuse_odd_key,),  # its .import keeps a file's header as a row
    Origin.UNSEEN_FILE: (_refuse_unseen_item, _refuse_rounded_ids, _refuse_unseen_key),
    Origin.UNSEEN_TABLE: (_refuse_unseen_item,),
}

"""Refuses lines that would give a wrong answer."""

import re
from collections import defaultdict
from collections.abc import Callable

from sqlminer.db.render import Renderer
from sqlminer.db.steps import ANY, Call, Rows, Topic
from sqlminer.db.values import Alias, Column, Table
from sqlminer.errors import SqlminerError, counted, listing
from sqlminer.sources.advice import Unclear
from sqlminer.sources.as_is import guesswork
from sqlminer.sources.layout import Layout
from sqlminer.sources.missing import is_missing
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
    "Ids such as {examples} seem to have been rounded, as spreadsheets do, and their last digits are lost. "
    "Export the data again, with that column as text."
)
_TOTAL = re.compile(
    r"\b(sub|zwischen)?(totals?|sum|summe|gesamt\w*|totaal|totale|razem|итого)\b|[合小]計|[合小总]计",
    re.I,
)


def refuse_odd_item_type(type: str) -> None:
    if type.endswith("]") or type.startswith(("STRUCT", "MAP", "UNION", "BLOB")):
        raise SqlminerError(_ODD_ITEM.format(examples=type))


def refuse_odd_lines(reader: Reader, layout: Layout, lines: Table) -> None:
    refuse_odd_item_type(reader.db.columns(lines)["item"])
    for check in _CHECKS.get(layout.opened.origin, ()):
        check(reader, layout, lines)


def _doubt(reader: Reader, layout: Layout, call: Call, problem: str) -> None:
    """Stop if the step finds an example. A script does so when it is run."""
    if layout.opened.origin is Origin.UNSEEN_FILE:
        reader.db.check(call, f"{problem} If the file is right as it stands, compile with --as-is.")
    elif rows := reader.db.rows(call):
        raise Unclear(problem.replace("{examples}", listing(row.example for row in rows)))


@guesswork
def _refuse_rounded_ids(reader: Reader, layout: Layout, lines: Table) -> None:
    types = reader.db.columns(lines)
    # The wide layout makes up its items' names, from numbers that are no ids.
    ids = ["basket"] if reader.options.layout == "wide" else ["basket", "item"]
    for column in map(Column, [*ids, "customer"] if reader.shape.has_customers else ids):
        if types[column.name] in ("FLOAT", "DOUBLE"):
            bits = 24 if types[column.name] == "FLOAT" else 53
            _doubt(reader, layout, CHECKS.inexact(lines=lines, column=column, bits=bits), _ROUNDED)
        elif "VARCHAR" in types[column.name]:
            _doubt(reader, layout, CHECKS.rounded(lines=lines, column=column), _ROUNDED)
            _doubt(reader, layout, CHECKS.cut_short(lines=lines, column=column), _ROUNDED)


def _refuse_unseen_item(reader: Reader, layout: Layout, lines: Table) -> None:
    reader.db.check(CHECKS.odd_item(lines=lines), f"{_ODD_ITEM} Unnest or cast it in a SELECT.")


@guesswork
def _refuse_unseen_key(reader: Reader, layout: Layout, lines: Table) -> None:
    names = tuple(layout.opened.columns)[:50]
    problem = "The row {examples} is a sum or a header, not a basket. Remove it, or leave it out with --where."
    _doubt(reader, layout, CHECKS.odd_key(lines=lines, names=names, numbered=False), problem)
    repeated = CHECKS.header_row(lines=lines, name=reader.options.item)
    _doubt(
        reader,
        layout,
        repeated,
        "The header, with {examples}, is repeated among the rows. Remove it.",
    )


@guesswork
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


@guesswork
def _refuse_odd_items(reader: Reader, layout: Layout, lines: Table) -> None:
    """Totals, and marks of a missing item."""
    db = reader.db
    if db.columns(lines)["item"] != "VARCHAR" or reader.options.layout in ("onehot", "wide"):
        return
    sample = db.rows(CHECKS.sample(lines=lines))
    column = None if layout.listed or reader.options.split else next(iter(layout.cells))
    if column and (totals := _totals([(line.basket, line.item) for line in sample])):
        example = next(line.item for line in sample if _unnumbered(line.item) in totals)
        pattern = "|".join(r"\d+".join(map(re.escape, parts)) for parts in totals)
        raise Unclear(
            f"The line {example!r}, in basket after basket, looks like a sum and no item.",
            where=_also(reader, CHECKS.not_matching(column=Column(column), pattern=pattern)),
        )
    codes = {line.item for line in sample if not is_missing(line.item)}
    if not all(re.fullmatch(r"\S*\d\S*", code) for code in codes):
        return
    marks = tuple(row.item for row in db.rows(CHECKS.missing_items(lines=lines)))
    if marks and not db.rows(CHECKS.word(lines=lines, marks=marks)):
        others = column and CHECKS.none_of(column=Column(column), values=marks)
        raise Unclear(
            f"Every item is a number or a code, except {listing(marks)}, which seems to mark a missing one.",
            **({"where": _also(reader, others)} if others else {}),
        )


def _totals(lines: list[tuple[str, str]]) -> list[tuple[str, ...]]:
    """The items named like a total, if nearly every basket of several items has one."""
    baskets = defaultdict(set)
    for basket, item in lines:
        baskets[basket].add(_unnumbered(item) if _TOTAL.search(item) else (item,))
    several = [items for items in baskets.values() if len(items) > 1]
    judged = several[:-1] if several[2:] else several  # the sample may cut the last one short
    named = {_unnumbered(item) for _, item in lines if _TOTAL.search(item)}
    found = (total for total in named if sum(total in b for b in judged) >= 0.9 * len(judged))
    return sorted(found) if judged[1:] else []


def _unnumbered(item: str) -> tuple[str, ...]:
    """'Total of order 7' is like 'Total of order 8'."""
    return tuple(re.split(r"\d+", item))


def leaving_out(reader: Reader, column: str, value: str, is_key: bool = False) -> str:
    """A --where that also leaves out the rows with this value."""
    if is_key:
        pattern = "%total" if value.lower().endswith("total") else value
        return _also(reader, CHECKS.unlike(column=Column(column), pattern=pattern))
    return _also(reader, CHECKS.other_than(column=Column(column), value=value))


def _also(reader: Reader, condition: Call) -> str:
    text, where = Renderer("duckdb").statement(condition), reader.options.where
    return f"({where}) AND {text}" if where else text


@guesswork
def _refuse_odd_key(reader: Reader, /, layout: Layout, lines: Table, **more: object) -> None:
    db, names = reader.db, tuple(layout.opened.columns)[:50]
    if db.columns(lines)["basket"] != "VARCHAR":
        return
    numbered = db.row(CHECKS.numbered_key(lines=lines)).found
    if found := db.rows(CHECKS.odd_key(lines=lines, names=names, numbered=numbered)):
        odd, key = found[0], next(iter(layout.keys))
        if odd.kind == "header" and odd.example != key:
            raise Unclear(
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
    Origin.FILE: (_refuse_rounded_ids, _refuse_gaps_in_keys, _refuse_odd_items),
    Origin.FRAME: (_refuse_rounded_ids, _refuse_gaps_in_keys, _refuse_odd_items),
    # SQLite's .import keeps a file's header as a row.
    Origin.SQLITE: (_refuse_odd_key, _refuse_odd_items),
    Origin.UNSEEN_FILE: (_refuse_unseen_item, _refuse_rounded_ids, _refuse_unseen_key),
    Origin.UNSEEN_TABLE: (_refuse_unseen_item,),
}

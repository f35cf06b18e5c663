"""The layouts with a header and fixed columns: long, onehot and wide."""

import re
from collections.abc import Sequence
from dataclasses import replace
from statistics import median
from types import SimpleNamespace as Row
from typing import Any

from sqlminer.db.steps import ANY, Topic
from sqlminer.errors import SqlminerError, listing
from sqlminer.sources import checks, columns, guess, layout
from sqlminer.sources.advice import Unclear, Undecided
from sqlminer.sources.as_is import guesswork
from sqlminer.sources.layout import Layout
from sqlminer.sources.reader import Origin, Reader, Source
from sqlminer.sources.sample import Reading

LAYOUTS, CHECKS, FUZZY = Topic("layouts"), Topic("checks"), Topic("fuzzy")
#: With fewer rows, an item's quantities may look like anything.
_MANY_ROWS = 20


def long(reader: Reader, source: Source, reading: Reading) -> Layout:
    opened = reader.rows_of(source, reading.headers)
    found = layout.pick(reader, opened, reading)
    [(name, item)] = found.cells.items()
    listed = opened.columns[name].endswith("]")
    if opened.columns[name].startswith("ENUM") and not listed:  # it would sort by its own order
        item = ANY.text(column=item)
    if opened.files and opened.files.format == "parquet":
        types = {opened.columns[name] for name in (*found.keys, *found.cells, *found.by)}
        rereadable = not reader.options.label and "VARCHAR" not in types
    else:
        rereadable = opened.origin is not Origin.FRAME and reader.db.is_stored(opened.table)
    return replace(found, item=item, listed=listed, rereadable=rereadable)


def onehot(reader: Reader, source: Source, reading: Reading) -> Layout:
    found = _cells(reader, source, reading)
    found = _without_sum(reader, found) or found
    cells = tuple(ANY.text(column=column) for column in found.cells.values())
    rows = reader.db.rows(LAYOUTS.onehot_columns(source=found.table, cells=cells))
    profiles = dict(zip(found.cells, rows, strict=False))
    for name, column in profiles.items():
        if column.example is not None and column.marks > column.baskets / 2:
            raise SqlminerError(
                f"Column {name!r} has {column.example!r}, which is neither yes nor no. Correct that cell, or use --layout wide."
            )
    figures = _other_figures(reader, found, profiles) or []
    words = [name for name, column in profiles.items() if column.example is not None]
    if odd := [name for name in profiles if name in words or name in figures]:
        cause = (
            f"Column {words[0]!r} looks neither yes nor no: it has {profiles[words[0]].example!r}"
            if words
            else f"Each cell of {listing(figures)} looks like an id or another figure, and no item's quantity"
        )
        keys = [] if reader.options.basket else [n for n in odd if profiles[n].is_unique][:1]
        changes: dict[str, Any] = {"basket": tuple(keys)} if keys else {}
        if len(odd) < len(profiles) and (others := [name for name in odd if name not in keys]):
            changes["ignore"] = (*reader.options.ignore, *others)
        raise (Undecided if words else Unclear)(
            f"{cause}. Name it with --basket or --ignore; or, if the cells are values, use --layout wide.",
            **changes,
        )
    return replace(found, item=LAYOUTS.marked(names=tuple(found.cells), cells=cells))


@guesswork
def _without_sum(reader: Reader, found: Layout) -> Layout:
    rows, titles = reader.first_rows(found.table, found.cells), list(found.cells)
    summed = guess.sum_column(rows)
    if summed is not None and guess.TOTAL.fullmatch(name := titles[summed]):
        reader.notes.append(f"Column {name!r} adds up the others, and is left out.")
        return replace(found, cells={n: cell for n, cell in found.cells.items() if n != name})
    if summed is not None:
        raise _no_item(reader, titles[summed], "adds up the others, so it seems to be no item")
    return found


@guesswork
def _other_figures(reader: Reader, found: Layout, profiles: dict[str, Row]) -> list[str]:
    """The columns of ids, dates, totals and the like. An item is absent from some baskets."""
    rows = reader.first_rows(found.table, found.cells)
    total = guess.total_column(list(found.cells), rows)
    sparse = [column for column in profiles.values() if column.above_0 < 1 and not column.is_unique]
    most = max((column.high for column in sparse), default=None)
    usual = median(column.above_1 for column in sparse) if sparse else 1

    def is_odd(name: str, column: Row, cells: Sequence[str]) -> bool:
        many, runs_on = column.baskets >= _MANY_ROWS, column.baskets > 4 and guess.runs_on(cells)
        if name == total or (column.is_unique and (many or runs_on or guess.is_id(name))):
            return True
        if most is None or column.high <= 1 or column.baskets < 4:
            return False
        if column.above_0 == 1:
            return bool(many or runs_on or column.low > 1 or column.high > max(most, 1) + 2)
        # An hour or a weekday is sometimes 0.
        return bool(many and column.above_1 > 0.6 and usual < 0.2)

    columns = zip(profiles.items(), zip(*rows, strict=True), strict=True)
    return [name for (name, column), cells in columns if is_odd(name, column, cells)]


def _no_item(reader: Reader, name: str, cause: str) -> Unclear:
    return Unclear(f"Column {name!r} {cause}.", ignore=(*reader.options.ignore, name))


def wide(reader: Reader, source: Source, reading: Reading) -> Layout:
    found = _cells(reader, source, reading)
    _refuse_id_as_attribute(reader, found)
    cells = tuple(_attribute(reader, found, name) for name in found.cells)
    return replace(
        found, item=(FUZZY.of_row if reader.shape.fuzzy else LAYOUTS.filled)(cells=cells)
    )


@guesswork
def _refuse_id_as_attribute(reader: Reader, found: Layout) -> None:
    first = next(iter(found.cells))
    ids = [cell for [cell] in reader.first_rows(found.table, [first])]
    is_id = guess.numbers_rows(ids) if reader.options.header is False else guess.is_id(first)
    if is_id and not found.keys and len(set(ids)) == len(ids) > 2:
        raise Unclear(f"Column {first!r} looks like an id, and no attribute.", basket=(first,))


@guesswork
def _refuse_total_row(reader: Reader, found: Layout) -> None:
    db, options, opened = reader.db, reader.options, found.opened
    texts = [name for name in list(found.cells)[:3] if opened.columns[name] == "VARCHAR"]
    where = layout.expression(db, found, "--where", options.where)
    cells = tuple(ANY.text(column=found.cells[name]) for name in texts)
    totals = cells and db.rows(CHECKS.total_cell(source=found.table, cells=cells, where=where))
    if totals:
        name, total = texts[totals[0].place - 1], totals[0]
        raise Unclear(
            f"The row with {total.example!r} looks like a sum of the others. Remove it, or leave it out.",
            where=checks.leaving_out(reader, name, total.example),
            basket=options.basket or ((name,) if options.layout == "onehot" else ()),
        )
    rows = [] if where else reader.first_rows(found.table, found.cells)
    if summed := guess.sums_the_others(rows):
        name, value = list(found.cells)[summed[0]], rows[-1][summed[0]]
        problem = f"The last row, with {value} in {name!r}, is a sum of the others. Remove it."
        titles = found.keys or (n for n in opened.columns if n not in found.cells)
        if title := next(iter(titles), None):
            *others, [key] = reader.first_rows(opened.table, [title])
            is_numbered = all(re.search(r"\d", other) for [other] in others)
            if guess.TOTAL.fullmatch(key) or (is_numbered and not re.search(r"\d", key)):
                raise Unclear(problem, where=checks.leaving_out(reader, title, key))
        if not found.keys:
            raise Unclear(problem)


def _attribute(reader: Reader, found: Layout, name: str) -> object:
    """A column's cells as `name=value`, or for numbers as `name=low..high`."""
    db, options, column = reader.db, reader.options, found.cells[name]
    number = columns.number_if_any(reader, found.opened, found.table, name, column)
    if number is None:
        item = LAYOUTS.attribute(name=name, column=column)
        return FUZZY.crisp(item=item) if options.fuzzy else item
    where = options.where and db.user_expression(options.where, "--where")
    cutting = FUZZY.peaks if options.fuzzy else LAYOUTS.bins
    rows = db.rows(cutting(source=found.table, number=number, bins=options.bins or 4, where=where))
    if options.fuzzy:
        peaks = tuple(row.value for row in rows)
        titles = tuple(f"{name}~{peak}" for peak in _spelt(peaks).values())
        return (
            FUZZY.between_peaks(number=number, peaks=peaks, names=titles)
            if peaks
            else FUZZY.crisp(item=ANY.text(column=None))
        )
    if not rows:
        return None
    spelt = _spelt([end for bin in rows for end in (bin.low, bin.high)])
    spans = (dict.fromkeys((spelt[bin.low], spelt[bin.high])) for bin in rows)
    titles = tuple(f"{name}={'..'.join(span)}" for span in spans)
    return LAYOUTS.binned(number=number, names=titles, highs=tuple(bin.high for bin in rows))


def _spelt(numbers: Sequence[float]) -> dict[float, str]:
    """With fifteen digits, which hide rounding errors, unless it takes more to tell them apart."""
    short = {number: f"{number + 0:.15g}" for number in numbers}
    return short if len(set(short.values())) == len(short) else {n: f"{n:.17g}" for n in short}


def _cells(reader: Reader, source: Source, reading: Reading) -> Layout:
    opened = reader.rows_of(source, reading.headers, raw=reading.layout == "onehot")
    found = layout.pick(reader, opened, reading, stored=True)
    _refuse_total_row(reader, found)
    return replace(found, listed=True)

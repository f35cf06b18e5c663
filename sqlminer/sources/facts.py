"""The user's other tables, such as weights or shelf dates: an item, then facts about it."""

import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from sqlminer.db.steps import Call, Topic
from sqlminer.db.values import Alias, Column, Table
from sqlminer.errors import SqlminerError, listing
from sqlminer.options import HEAVIEST
from sqlminer.records import Facts
from sqlminer.sources import columns, frames, guess, text, times
from sqlminer.sources.header import Header, find_header
from sqlminer.sources.reader import UNSEEN, Opened, Reader
from sqlminer.specs import flag

LINES, LAYOUTS, CHECKS = Topic("lines"), Topic("layouts"), Topic("checks")
CELLS = Topic("cells")
_NAMES = {
    "item_weights": ["^weights?$|^(item|product)[ _]?weight$"],
    "item_supports": ["support|^mis$"],
    "availability": ["from|start|first|launch", "(^|[ _])to$|until|end|last"],
}


def read(reader: Reader, lines: Table) -> Facts:
    return Facts(
        item_weights=_numbers(
            reader, lines, "item_weights", "finite numbers of at least 0", 0.0, HEAVIEST
        ),
        item_supports=_numbers(
            reader, lines, "item_supports", "above 0 and at most 1", sys.float_info.min, 1.0
        ),
        hierarchy=_hierarchy(reader, lines),
    )


def availability(reader: Reader, lines: Table, scale: times.Scale) -> Call | None:
    if reader.options.availability is None:
        return None
    listed, _ = _listing(reader, lines, "availability", facts=2)
    start, end = times.like_the_baskets(reader, scale, listed, "--availability")
    return LINES.availability(
        listed=listed.table,
        cut_from=start["cut"],
        cut_to=end["cut"],
        first=start["granule"],
        last=end["granule"],
    )


def _numbers(
    reader: Reader, lines: Table, option: str, allowed: str, least: float, most: float
) -> Table | None:
    db, name = reader.db, flag(option)
    if getattr(reader.options, option) is None:
        return None
    listed, _ = _listing(reader, lines, option, facts=1)
    number = columns.number(reader, listed, "fact1", name)
    numbers = db.table(LINES.numbers(listed=listed.table, number=number))
    problem = f"{name} must be {allowed}. See {{examples}}."
    db.check(LINES.out_of_range(numbers=numbers, least=least, most=most), problem)
    db.check(
        LINES.conflicting(numbers=numbers), f"{name} has two values for an item. See {{examples}}."
    )
    return numbers


def _hierarchy(reader: Reader, lines: Table) -> Table | None:
    if reader.options.hierarchy is None:
        return None
    listed, titles = _listing(reader, lines, "hierarchy", facts=None)
    pairs = zip(titles, map(Column, listed.columns), strict=True)
    names = (
        LAYOUTS.attribute(name=title, column=CELLS.unless_blank(column=column))
        for title, column in pairs
    )
    return reader.db.table(LINES.paths(listed=listed.table, names=tuple(names)))


def _listing(
    reader: Reader, lines: Table, option: str, facts: int | None
) -> tuple[Opened, list[str]]:
    """An option's table as `item_text` and so many facts, `fact1` on; and the facts' own names."""
    db = reader.db
    with opening(reader, lines, option, facts) as opened:
        item, *names = opened.columns
        if len(names) < (facts or 1):
            raise SqlminerError(
                f"It needs {1 + (facts or 1)} columns, the item first, "
                f"but has {listing(opened.columns)}."
            )
        names = _chosen(reader, opened, option, names) if facts and names[facts:] else names
        if facts == 2 and _by_name(option, names) == [names[1:], names[:1]]:
            names.reverse()
        cells = tuple(Alias(Column(name), f"fact{at}") for at, name in enumerate(names, 1))
        table = db.read(
            LINES.listed(reader.shape, source=opened.table, item=opened.cell(item), facts=cells)
        )
    types = {cell.name: opened.columns[name] for cell, name in zip(cells, names, strict=True)}
    for name, type in types.items():
        if type != UNSEEN and not db.row(CHECKS.filled(source=table, column=Column(name))).cells:
            types[name] = '"NULL"'  # an empty column has whatever type its source fell back on
    return Opened(table, types, separator=opened.separator), names


def columns_of(reader: Reader, option: str) -> list[str]:
    """The columns of an option's table, before the source is read."""
    with opening(reader, None, option, None) as opened:
        return list(opened.columns)


@contextmanager
def opening(
    reader: Reader, lines: Table | None, option: str, facts: int | None
) -> Iterator[Opened]:
    source = getattr(reader.options, option)
    if isinstance(source, Mapping) or (frames.is_list(source) and hasattr(source, "items")):
        source = [
            (item, *(value if isinstance(value, list | tuple) else [value]))
            for item, value in source.items()  # a dict, or a pandas Series
        ]
    try:
        if frames.is_list(source):
            source = _arrow(list(source), facts)
        with reader.explaining():
            opened = reader.open(
                source, lambda file: _header(reader, lines, file, facts), facts or 0
            )
            opened = _without_index(reader, opened, facts)
            yield _item_first(reader, opened, lines) if lines else opened
    except SqlminerError as error:
        raise SqlminerError(f"{flag(option)}: {error}") from error


def _without_index(reader: Reader, opened: Opened, facts: int | None) -> Opened:
    """pandas and R write row numbers, under no name, before the column of items."""
    first, *others = opened.columns
    unnamed = re.fullmatch(r"column1|Unnamed: 0", first) and others[facts or 1 :]
    if not (unnamed and guess.is_name(others[0])):
        return opened
    named = [item for [item] in reader.first_rows(opened.table, others[:1])]
    if len(set(named)) < len(named) and not re.search(r"(^|[ _])id$|sku|code", others[0], re.I):
        return opened  # it may be a category of the items in the first
    return replace(opened, columns={name: opened.columns[name] for name in others})


def _item_first(reader: Reader, opened: Opened, lines: Table) -> Opened:
    """The items are in the column named like the source's, if the first is an id or has none."""
    first, *others = opened.columns
    for name in others:
        if name.casefold() != (reader.options.item or "").casefold():
            continue
        shared = LINES.shares_item(
            reader.shape, source=opened.table, column=opened.cell(first), lines=lines
        )
        if guess.is_id(first) or (opened.columns[first] != UNSEEN and not reader.db.rows(shared)):
            rest = (n for n in opened.columns if not (n == first and guess.is_id(first)))
            return replace(opened, columns={n: opened.columns[n] for n in (name, *rest)})
    return opened


def _header(reader: Reader, lines: Table | None, file: text.TextFile, facts: int | None) -> Header:
    """The first row is data if it names an item, or has facts like those below it."""
    header = find_header(file, None, ())
    item, *cells = header.names
    below = file.cells(header.separator, header.skip)
    if facts:
        is_data = any(re.match(r"\W{0,2}\d", cell) for cell in cells)
    else:
        is_data = any(
            row[at : at + 1] == [cell] for row in below for at, cell in enumerate(cells, 1)
        )
        is_data |= reader.options.header is False and not guess.is_name(item)
    if is_data or (
        lines
        and not guess.is_name(item)
        and reader.db.rows(LINES.has_item(reader.shape, lines=lines, text=item))
    ):
        reader.notes.append(f"{Path(file.name).name} is read as having no header.")
        return Header.numbered(header.separator, header.skip - 1, len(header.names))
    return header


def _by_name(option: str, names: list[str]) -> list[list[str]]:
    """For each fact, the columns that are named like it."""
    return [[n for n in names if re.search(pattern, n, re.I)] for pattern in _NAMES[option]]


def _chosen(reader: Reader, opened: Opened, option: str, names: list[str]) -> list[str]:
    """Of more columns than it needs: those that are named so, or else the only ones with numbers."""
    by_name = _by_name(option, names)
    chosen = [found[0] for found in by_name if len(found) == 1]
    if len(set(chosen)) < len(by_name):
        rows = reader.first_rows(opened.table, names)
        cells = zip(names, zip(*rows, strict=True), strict=True) if rows else ()
        with_figures = [n for n, values in cells if any(guess.are_figures([v]) for v in values)]
        chosen = with_figures if rows else names[: len(by_name)]
    if len(chosen) != len(by_name):
        raise SqlminerError(
            f"It is not clear which of {listing(names)} to use. Choose the columns in a SELECT, the "
            f"item first, as in {flag(option)} \"SELECT item, ... FROM 'file.csv'\"."
        )
    reader.notes.append(f"{flag(option)} is read from {listing(chosen)}.")
    return chosen


def _arrow(rows: list[object], facts: int | None) -> object:
    import pyarrow as pa

    try:
        width = max((len(row) for row in rows), default=1 + (facts or 1))  # type: ignore[arg-type]
        padded = [[*row, *[None] * width] for row in rows]  # type: ignore[misc]
        names = ["item", *(f"level{at}" for at in range(1, width))]
        return pa.table({name: [row[at] for row in padded] for at, name in enumerate(names)})
    except (TypeError, pa.ArrowException) as error:
        raise SqlminerError(f"Give rows whose columns each have one type: {error}") from error

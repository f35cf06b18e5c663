"""The layouts with a header and fixed columns: long, onehot and wide."""

import re
from collections.abc import Sequence
from dataclasses import replace

from sqlminer.db.steps import ANY, Topic
from sqlminer.errors import SqlminerError, listing
from sqlminer.sources import (
    checks,
    columns,
    guess,
    hints,
    items,
    layout,
    locate,
    names,
    nested,
    text,
)
from sqlminer.sources.advice import Unclear
from sqlminer.sources.layout import Layout
from sqlminer.sources.reader import Opened, Reader

LAYOUTS, CHECKS = Topic("layouts"), Topic("checks")
FUZZY = Topic("fuzzy")
MOST_COLUMNS = 20_000


def long(reader: Reader, source: object) -> Layout:
    options, opened = reader.options, _open(reader, source)
    try:
        opened = nested.opened_up(reader, opened) if reader.db.reads_files else opened
        item = options.item and names.find(options.item, opened.columns, "--item")
        listed = bool(item) and opened.columns[item or ""].endswith("]")
        if nested.ROW in opened.columns:
            reader.options = replace(options, basket=(nested.ROW,))
        elif not item or not (options.basket or listed or _holds_several(reader, opened, item)):
            raise names.NoSuchColumn(
                f"Name the columns with --basket and --item. The columns are {listing(opened.columns)}."
            )
        if opened.columns[item or ""].startswith("STRUCT"):
            raise names.NoSuchColumn(
                f"{item!r} is nested. Name one of its fields, as in --item {item}.sku"
            )
        _refuse_data_as_header(reader, opened)
        assert item
        found = layout.pick(reader, opened, [item])
    except names.NoSuchColumn as error:
        if changes := hints.options_for(reader, source, opened):
            raise Unclear(str(error), **changes) from error
        raise SqlminerError(
            f"{error}\nIf each row is a basket, give --layout baskets, onehot or wide."
        ) from error
    if listed and (options.label or options.value):
        raise SqlminerError(f"--label and --value need one item a row, but {item!r} holds lists.")
    is_enum = (
        opened.columns[item].startswith("ENUM") and not listed
    )  # it would sort by its own order
    return replace(
        found,
        item=ANY.text(column=found.cells[item]) if is_enum else found.cells[item],
        listed=listed,
        rereadable=_is_rereadable(reader, source, opened, found),
    )


def _holds_several(reader: Reader, opened: Opened, item: str) -> bool:
    if reader.options.split or not reader.db.reads_files:
        return bool(reader.options.split)
    return items.are_lists([cell for [cell] in reader.first_rows(opened, [item]) if cell])


def _refuse_data_as_header(reader: Reader, opened: Opened) -> None:
    if opened.file and reader.options.header is None:
        rows, top = (
            [row for _, row in opened.file.rows(opened.separator or ",")],
            list(opened.columns),
        )
        if top in rows and guess.is_data(top, rows[rows.index(top) + 1 :]):
            raise names.NoSuchColumn(
                f"The first row, {listing(top, 5)}, seems to be data. Add --no-header, or --header if it is not."
            )


def _is_rereadable(reader: Reader, source: object, opened: Opened, found: Layout) -> bool:
    if not (reader.db.live and (files := locate.files_in(source))):
        return isinstance(source, str) and reader.db.is_stored(opened.table)
    texts = (opened.columns[name] == "VARCHAR" for name in (*found.keys, *found.cells, *found.by))
    return files.format == "parquet" and not (found.label or any(texts))


def onehot(reader: Reader, source: object) -> Layout:
    opened, found = _cells(reader, source)
    rows = reader.first_rows(replace(opened, table=found.table), found.cells)
    if (summed := guess.sum_column(rows)) is not None:
        name = list(found.cells)[summed]
        if not guess.TOTAL.fullmatch(name):
            raise Unclear(
                f"Column {name!r} adds up the others, so it seems to be no item.",
                ignore=(*reader.options.ignore, name),
            )
        reader.notes.append(f"Column {name!r} adds up the others, and is left out.")
        found = replace(found, cells={n: cell for n, cell in found.cells.items() if n != name})
    for at, name in enumerate(found.cells if summed is None else ()):
        if (
            guess.TOTAL.fullmatch(name)
            and rows[2:]
            and all(guess.are_figures([row[at]]) and row[at] not in ("0", "1") for row in rows)
        ):
            raise Unclear(
                f"Column {name!r} seems to be a total, and no item.",
                ignore=(*reader.options.ignore, name),
            )
    cells = tuple(ANY.text(column=column) for column in found.cells.values())
    for odd in reader.db.rows(LAYOUTS.odd_columns(source=found.table, cells=cells)):
        name = list(found.cells)[odd.place - 1]
        only_numbers = odd.baskets > 4 and guess.is_only_quantity(rows, odd.place - 1)
        if odd.example is not None or odd.baskets >= 20 or guess.is_id(name) or only_numbers:
            looks = (
                "like an id"
                if odd.example is None
                else f"neither yes nor no: it has {odd.example!r}"
            )
            if odd.example is not None and odd.marks > odd.baskets / 2:
                raise SqlminerError(
                    f"Column {name!r} has {odd.example!r}, which is neither yes nor no. Correct that cell, or use --layout wide."
                )
            is_key = odd.is_unique and not reader.options.basket
            raise Unclear(
                f"Column {name!r} looks {looks}. Name it with --basket or --ignore; or, if the cells "
                "are values, use --layout wide.",
                **({"basket": (name,)} if is_key else {"ignore": (*reader.options.ignore, name)}),
            )
    return replace(found, item=LAYOUTS.marked(names=tuple(found.cells), cells=cells))


def wide(reader: Reader, source: object) -> Layout:
    opened, found = _cells(reader, source)
    first = next(iter(found.cells))
    ids = [cell for [cell] in reader.first_rows(replace(opened, table=found.table), [first])]
    if (
        guess.is_id(first)
        and not found.keys
        and reader.options.header is not False
        and len(set(ids)) == len(ids) > 2
    ):
        raise Unclear(f"Column {first!r} looks like an id, and no attribute.", basket=(first,))
    cells = tuple(_attribute(reader, opened, found, name) for name in found.cells)
    return replace(
        found, item=(FUZZY.of_row if reader.shape.fuzzy else LAYOUTS.filled)(cells=cells)
    )


def _refuse_total_row(reader: Reader, opened: Opened, found: Layout) -> None:
    db, options = reader.db, reader.options
    texts = [name for name in list(found.cells)[:3] if opened.columns[name] == "VARCHAR"]
    where = layout.expression(db, found, "--where", options.where)
    cells = tuple(ANY.text(column=found.cells[name]) for name in texts)
    for total in (
        db.rows(CHECKS.total_cell(source=found.table, cells=cells, where=where)) if cells else ()
    ):
        name = texts[total.place - 1]
        raise Unclear(
            f"The row with {total.example!r} looks like a sum of the others. Remove it, or leave it out.",
            where=checks.leaving_out(reader, name, total.example),
            basket=options.basket or (name,) * (options.layout == "onehot"),
        )
    rows = [] if where else reader.first_rows(replace(opened, table=found.table), found.cells)
    if summed := guess.sums_the_others(rows):
        name, value = list(found.cells)[summed[0]], rows[-1][summed[0]]
        problem = f"The last row, with {value} in {name!r}, is a sum of the others. Remove it."
        if not found.keys:
            raise SqlminerError(problem)
        *others, [key] = reader.first_rows(opened, list(found.keys)[:1])
        if not re.search(r"\d", key) and all(re.search(r"\d", other) for [other] in others):
            raise Unclear(problem, where=checks.leaving_out(reader, next(iter(found.keys)), key))


def _attribute(reader: Reader, opened: Opened, found: Layout, name: str) -> object:
    """A column's cells as `name=value`, or for numbers as `name=low..high`."""
    db, options, column = reader.db, reader.options, found.cells[name]
    number = columns.number_if_any(
        reader, found.table, name, column, opened.columns[name], opened.separator
    )
    if number is None:
        item = LAYOUTS.attribute(name=name, column=column)
        return FUZZY.crisp(item=item) if options.fuzzy else item
    where = options.where and db.user_expression(options.where, "--where")
    if options.fuzzy:
        rows = db.rows(
            FUZZY.peaks(source=found.table, number=number, bins=options.bins or 4, where=where)
        )
        peaks = tuple(row.value for row in rows)
        titles = tuple(f"{name}~{peak}" for peak in _spelt(peaks).values())
        return (
            FUZZY.between_peaks(number=number, peaks=peaks, names=titles)
            if peaks
            else FUZZY.crisp(item=ANY.text(column=None))
        )
    bins = db.rows(
        LAYOUTS.bins(source=found.table, number=number, bins=options.bins or 4, where=where)
    )
    if not bins:
        return None
    spelt = _spelt([end for bin in bins for end in (bin.low, bin.high)])
    spans = (dict.fromkeys((spelt[bin.low], spelt[bin.high])) for bin in bins)
    titles = tuple(f"{name}={'..'.join(span)}" for span in spans)
    return LAYOUTS.binned(number=number, names=titles, highs=tuple(bin.high for bin in bins))


def _spelt(numbers: Sequence[float]) -> dict[float, str]:
    """With fifteen digits, which hide rounding errors, unless it takes more to tell them apart."""
    short = {number: f"{number + 0:.15g}" for number in numbers}
    return short if len(set(short.values())) == len(short) else {n: f"{n:.17g}" for n in short}


def _open(reader: Reader, source: object) -> Opened:
    options = reader.options
    separator = text.named_separator(options.separator)
    return reader.open(
        source,
        lambda file: (
            text.no_header(file, separator)
            if options.header is False
            else text.find_header(file, separator, names.named(options))
        ),
        raw=options.layout == "onehot",
    )


def _cells(reader: Reader, source: object) -> tuple[Opened, Layout]:
    opened = _open(reader, source)
    if len(opened.columns) > MOST_COLUMNS:
        raise SqlminerError(f"The source has over {MOST_COLUMNS:,} columns. Use the long layout.")
    if opened.file:
        below = [row for _, row in opened.file.rows(opened.separator or ",")]
        top = next(
            (at for at, row in enumerate(below) if {*filter(None, row)} <= {*opened.columns}), -1
        )
        if second := guess.second_header(below[top + 1 :]):
            raise SqlminerError(
                f"The row below the header, {listing(second, 5)}, seems to hold units or more names. Remove it."
            )
    found = layout.pick(reader, opened, layout.unnamed(opened, reader.options), stored=True)
    _refuse_total_row(reader, opened, found)
    return opened, replace(found, listed=True)

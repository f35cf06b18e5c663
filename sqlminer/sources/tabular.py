"""The layouts with a header and fixed columns: long, onehot and wide."""

from dataclasses import replace

from sqlminer.db.steps import ANY, Topic
from sqlminer.errors import SqlminerError, listing
from sqlminer.sources import columns, guess, layout, locate, names, text
from sqlminer.sources.layout import Layout
from sqlminer.sources.reader import Opened, Reader

LAYOUTS = Topic("layouts")
MOST_COLUMNS = 20_000


def long(reader: Reader, source: object) -> Layout:
    options, opened = reader.options, _open(reader, source)
    try:
        item = options.item and names.find(options.item, opened.columns, "--item")
        listed = bool(item) and opened.columns[item or ""].endswith("]")
        if not item or not (options.basket or listed):
            raise names.NoSuchColumn(
                f"Name the columns with --basket and --item. The columns are {listing(opened.columns)}."
            )
        found = layout.pick(reader, opened, [item])
    except names.NoSuchColumn as error:
        raise SqlminerError(f"{error}{guess.command(reader, source, opened)}") from error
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


def _is_rereadable(reader: Reader, source: object, opened: Opened, found: Layout) -> bool:
    if not (reader.db.live and (files := locate.files_in(source))):
        return isinstance(source, str) and reader.db.is_stored(opened.table)
    texts = (opened.columns[name] == "VARCHAR" for name in (*found.keys, *found.cells, *found.by))
    return files.format == "parquet" and not (found.label or any(texts))


def onehot(reader: Reader, source: object) -> Layout:
    _, found = _cells(reader, source)
    cells = tuple(ANY.text(column=column) for column in found.cells.values())
    for odd in reader.db.rows(LAYOUTS.odd_columns(source=found.table, cells=cells)):
        name = list(found.cells)[odd.place - 1]
        if odd.example is not None or odd.baskets >= 20 or guess.is_id(name):
            looks = (
                "like an id"
                if odd.example is None
                else f"neither yes nor no: it has {odd.example!r}"
            )
            raise SqlminerError(
                f"Column {name!r} looks {looks}. If it identifies the baskets, add "
                f"--basket {guess.quoted(name)}; if the cells are values, use --layout wide."
            )
    return replace(found, item=LAYOUTS.marked(names=tuple(found.cells), cells=cells))


def wide(reader: Reader, source: object) -> Layout:
    opened, found = _cells(reader, source)
    items = tuple(_attribute(reader, opened, found, name) for name in found.cells)
    return replace(found, item=LAYOUTS.filled(cells=items))


def _attribute(reader: Reader, opened: Opened, found: Layout, name: str) -> object:
    """A column's cells as `name=value`, or for numbers as `name=low..high`."""
    db, options, column = reader.db, reader.options, found.cells[name]
    number = columns.number_if_any(
        reader, found.table, name, column, opened.columns[name], opened.separator
    )
    if number is None:
        return LAYOUTS.attribute(name=name, column=column)
    where = options.where and db.user_expression(options.where, "--where")
    bins = db.rows(
        LAYOUTS.bins(source=found.table, number=number, bins=options.bins or 4, where=where)
    )
    if not bins:
        return None
    spans = (dict.fromkeys(f"{end:.15g}" for end in (bin.low, bin.high)) for bin in bins)
    titles = tuple(f"{name}={'..'.join(span)}" for span in spans)
    return LAYOUTS.binned(number=number, names=titles, highs=tuple(bin.high for bin in bins))


def _open(reader: Reader, source: object) -> Opened:
    options = reader.options
    if options.header is False:
        raise SqlminerError(
            "--no-header needs --layout baskets; the other layouts name their columns."
        )
    separator = text.named_separator(options.separator)
    return reader.open(
        source,
        lambda file: text.find_header(file, separator, names.named(options)),
        raw=options.layout == "onehot",
    )


def _cells(reader: Reader, source: object) -> tuple[Opened, Layout]:
    opened = _open(reader, source)
    if len(opened.columns) > MOST_COLUMNS:
        raise SqlminerError(f"The source has over {MOST_COLUMNS:,} columns. Use the long layout.")
    found = layout.pick(reader, opened, layout.unnamed(opened, reader.options), stored=True)
    return opened, replace(found, listed=True)

"""The layouts with a header and fixed columns: long, onehot and wide."""

from sqlminer.db.templates import Struct, fragment
from sqlminer.errors import SqlminerError, listing
from sqlminer.sources import columns, guess, layout, text
from sqlminer.sources.layout import Layout
from sqlminer.sources.reader import Opened, Reader

MOST_COLUMNS = 20_000


def long(reader: Reader, source: object) -> Layout:
    options, opened = reader.options, _open(reader, source)
    try:
        item = options.item and columns.find(options.item, opened.columns, "--item")
        listed = bool(item) and opened.columns[item or ""].endswith("]")
        if not item or not (options.basket or listed):
            raise columns.NoSuchColumn(
                f"Name the columns with --basket and --item. The columns are {listing(opened.columns)}."
            )
        found = layout.pick(reader, opened, [item])
    except columns.NoSuchColumn as error:
        raise SqlminerError(f"{error}{guess.command(source, opened, options)}") from error
    found.item, found.listed = found.cells[item], listed
    if listed and (options.label or options.value):
        raise SqlminerError(f"--label and --value need one item a row, but {item!r} holds lists.")
    if opened.columns[item].startswith("ENUM") and not listed:  # it would sort by its own order
        found.item = fragment("sources/text", column=found.item)
    return found


def onehot(reader: Reader, source: object) -> Layout:
    _, found = _cells(reader, source)
    marks = tuple(
        Struct((("name", name), ("cell", fragment("sources/text", column=column))))
        for name, column in found.cells.items()
    )
    for odd in reader.db.rows("sources/onehot_columns", source=found.table, marks=marks):
        if odd.example is not None or (
            odd.is_unique and (odd.baskets >= 20 or guess.is_id(odd.name))
        ):
            looks = (
                "like an id"
                if odd.example is None
                else f"neither yes nor no: it has {odd.example!r}"
            )
            raise SqlminerError(
                f"Column {odd.name!r} looks {looks}. If it identifies the baskets, add "
                f"--basket {guess.quoted(odd.name)}; if the cells are values, use --layout wide."
            )
    found.item = fragment("sources/marked", marks=marks)
    return found


def wide(reader: Reader, source: object) -> Layout:
    opened, found = _cells(reader, source)
    items = tuple(_attribute(reader, opened, found, name) for name in found.cells)
    found.item = fragment("sources/filled", cells=items)
    return found


def _attribute(reader: Reader, opened: Opened, found: Layout, name: str) -> object:
    """A column's cells as `name=value`, or for numbers as `name=low..high`."""
    db, options, column = reader.db, reader.options, found.cells[name]
    number = columns.number_if_any(
        db, found.table, column, opened.columns[name], options, opened.separator
    )
    if number is None:
        return fragment("sources/attribute", name=name, column=column)
    where = options.where and db.user_expression(options.where, "--where")
    bins = db.rows(
        "sources/bins", source=found.table, number=number, bins=options.bins or 4, where=where
    )
    if not bins:
        return None
    spans = (dict.fromkeys(f"{end:.15g}" for end in (bin.low, bin.high)) for bin in bins)
    names = tuple(f"{name}={'..'.join(span)}" for span in spans)
    return fragment(
        "sources/binned", number=number, names=names, highs=tuple(bin.high for bin in bins)
    )


def _open(reader: Reader, source: object) -> Opened:
    options = reader.options
    if options.header is False:
        raise SqlminerError(
            "--no-header needs --layout baskets; the other layouts name their columns."
        )
    separator = text.named_separator(options.separator)
    return reader.open(source, lambda file: text.find_shape(file, separator, layout.named(options)))


def _cells(reader: Reader, source: object) -> tuple[Opened, Layout]:
    opened = _open(reader, source)
    if len(opened.columns) > MOST_COLUMNS:
        raise SqlminerError(f"The source has over {MOST_COLUMNS:,} columns. Use the long layout.")
    found = layout.pick(reader, opened, layout.unnamed(opened, reader.options), stored=True)
    found.listed = True
    return opened, found

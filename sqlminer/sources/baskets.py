"""The baskets layout: a basket a line, a row or a list."""

from collections.abc import Iterable, Mapping
from typing import TypeGuard

from sqlminer.db.templates import Alias, Column, Table, fragment
from sqlminer.errors import SqlminerError, listing
from sqlminer.sources import columns, guess, layout, locate, text
from sqlminer.sources.layout import Layout
from sqlminer.sources.reader import Opened, Reader
from sqlminer.sources.text import TextFile


def baskets(reader: Reader, source: object) -> Layout:
    db, separator = reader.db, None
    if is_list(source):
        table = db.register("list", _arrow(source))
    elif texts := reader.texts(files := locate.files_in(source)):
        table, separator = db.union("split_lines", [_split(reader, file) for file in texts]), ","
    else:
        table = locate.open_typed(db, source, files)
    opened = Opened(table, db.columns(table), separator)
    cells = layout.unnamed(opened, reader.options)
    lists = [name for name in cells if opened.columns[name].endswith("]")]
    if lists[1:]:
        raise SqlminerError(
            f"Several columns hold lists: {listing(lists)}. Use --item, without --layout."
        )
    found = layout.pick(reader, opened, lists or cells)
    items: list[object] = list(found.cells.values())
    if not lists and len({opened.columns[name] for name in cells}) > 1:
        items = [fragment("sources/text", column=item) for item in items]
    found.item = items[0] if lists else fragment("sources/filled", cells=tuple(items))
    found.listed = True
    return found


def is_list(source: object) -> TypeGuard[Iterable[object]]:
    """Whether this is a plain Python collection, and not a name or a frame."""
    frame = isinstance(source, str | bytes | Mapping) or any(
        hasattr(source, mark) for mark in ("collect", "columns", "schema")
    )
    return not frame and isinstance(source, Iterable)


def _arrow(source: Iterable[object]) -> object:
    import pyarrow as pa

    rows = []
    for basket in source:
        if not is_list(basket):
            raise SqlminerError(f"A basket must be a list or set of items, not {basket!r}.")
        rows.append(list(basket))
    try:
        items = pa.array(rows, from_pandas=True)
    except (pa.ArrowException, OverflowError) as error:
        raise SqlminerError(f"The items must all be text or all be numbers: {error}") from error
    if not rows or pa.types.is_null(items.type.value_type):
        items = pa.array(rows, pa.list_(pa.string()), from_pandas=True)
    return pa.table({"items": items})


def _split(reader: Reader, file: TextFile) -> Table:
    """A ragged file: the columns that options name, and each line's other cells as a list."""
    db, options = reader.db, reader.options
    separator = (
        file.separator or text.named_separator(options.separator) or text.find_separator(file)
    )
    wanted = layout.named(options)
    if options.header:
        shape = text.find_shape(file, separator, wanted, ragged=True)
    else:
        if options.header is None:
            guess.refuse_header(file, separator or ",")
        width = max((len(row) for _, row in file.rows(separator or " ")), default=1)
        numbered = tuple(f"column{at}" for at in range(1, width + 1))
        shape = text.Shape(separator or ",", int(file.sample.startswith("sep=")), numbered)
    if not options.basket and options.header is not False:
        guess.refuse_ids(file, shape)
    hint = "" if options.header else "Without --header, columns are numbered"
    taken = [columns.find(name, shape.names, hint or "The header") for name in wanted]
    shown = dict.fromkeys(taken + layout.mentioned(reader, list(shape.names)))

    db.table("sources/text_lines", files=locate.patterns((file.path,)), skip=shape.skip)
    if separator is None or (file.separator and all(len(row) == 1 for _, row in file.rows(","))):
        separator = "," if db.rows("sources/not_integers") else " "
    marks = {"separator": separator, "escaped": text.escaped(separator)}
    db.check(
        "sources/open_quotes",
        f"{file.name} has a line whose quote is not closed: {{examples}}.",
        **marks,
    )
    return db.view(
        "sources/split_lines",
        clean_cell=fragment("sources/cell", column=Column("cell")),
        named=bool(shown),
        positions=tuple(shape.names.index(name) + 1 for name in taken) or (0,),
        columns=tuple(
            Alias(fragment("sources/nth", position=shape.names.index(name) + 1), name)
            for name in shown
        ),
        **marks,
    )

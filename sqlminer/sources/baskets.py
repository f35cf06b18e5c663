"""The baskets layout: a basket a line, a row or a list."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TypeGuard

from sqlminer.db.steps import ANY, Rows, Topic
from sqlminer.db.values import Alias
from sqlminer.errors import SqlminerError, listing
from sqlminer.sources import guess, items, layout, locate, names, text
from sqlminer.sources.advice import Unclear
from sqlminer.sources.layout import Layout
from sqlminer.sources.reader import Opened, Reader
from sqlminer.sources.text import TextFile

FILES, LAYOUTS = Topic("files"), Topic("layouts")


def baskets(reader: Reader, source: object) -> Layout:
    db, separator, files = reader.db, None, None
    if is_list(source):
        table: Rows = db.register(_arrow(source))
    elif texts := reader.texts(files := locate.files_in(source)):
        table, separator = reader.union([_split(reader, file) for file in texts]), ","
    else:
        table = reader.open_typed(source, files)
    opened = Opened(
        table, db.columns(table), separator, is_json=bool(files and files.format == "json")
    )
    cells = layout.unnamed(opened, reader.options)
    lists = [name for name in cells if opened.columns[name].endswith("]")]
    if lists[1:]:
        raise SqlminerError(
            f"Several columns hold lists: {listing(lists)}. Use --item, without --layout."
        )
    numeric = [
        name
        for name in cells
        if opened.columns[name] != "VARCHAR"
        and not opened.columns[name].startswith(("ENUM", '"NULL"'))
    ]
    if not lists and len(numeric) < len(cells) and reader.options.header is not False:
        rows = reader.first_rows(opened, numeric) if numeric else []
        if full := [
            name for at, name in enumerate(numeric) if rows and all(row[at] for row in rows)
        ]:
            raise Unclear(
                f"Beside items that are text, every row has a figure in {listing(full)}. Leave that "
                "out, or add --no-header if it is an item.",
                ignore=(*reader.options.ignore, *full),
            )
    found = layout.pick(reader, opened, lists or cells)
    values = list(found.cells.values())
    types = {opened.columns[name] for name in cells}
    # pandas holds a column of whole numbers as fractions if one is missing.
    if not lists and len(types) > 1 and types != {"BIGINT", "DOUBLE"}:
        values = [ANY.text(column=value) for value in values]
    return replace(
        found, item=values[0] if lists else LAYOUTS.filled(cells=tuple(values)), listed=True
    )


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
        lists = pa.array(rows, from_pandas=True)
    except (pa.ArrowException, OverflowError) as error:
        raise SqlminerError(f"The items must all be text or all be numbers: {error}") from error
    if not rows or pa.types.is_null(lists.type.value_type):
        lists = pa.array(rows, pa.list_(pa.string()), from_pandas=True)
    return pa.table({"items": lists})


def _split(reader: Reader, file: TextFile) -> Rows:
    """A ragged file: the columns that options name, and each line's other cells as a list."""
    db, options = reader.db, reader.options
    separator = (
        file.separator or text.named_separator(options.separator) or text.find_separator(file)
    )
    wanted = names.named(options)
    if not (options.separator or wanted) and items.are_lists(
        file.sample.split("\n")[:-1][:200] or [""]
    ):
        separator = "\1"  # each line is one cell, which holds a list
    _refuse_column_of_lists(file, separator)
    if options.header:
        header = text.find_header(file, separator, wanted, ragged=True)
        above, top = file.rows(header.separator)[0]
        # With one cell, a header looks like a title, unless it is a name for items.
        if guess.header_row([row for _, row in file.rows(header.separator)]) == top:
            header = text.header_at(file, header.separator, above, top, ragged=True)
    else:
        if options.header is None:
            guess.refuse_header(file, separator or ",")
        width = max((len(row) for _, row in file.rows(separator or " ")), default=1)
        header = text.Header.numbered(separator or ",", int(file.sample.startswith("sep=")), width)
    hint = "" if options.header else "Without --header, columns are numbered"
    taken = [names.find(name, header.names, hint or "The header") for name in wanted]
    rows = [row for above, row in file.rows(header.separator) if above >= header.skip]
    if padding := options.header is not False and guess.padding(rows):
        reader.notes.append(f"{padding} at the end of a row is read as an empty cell.")
    filled = ([cell for cell in row if cell] for row in rows)
    if count_last := options.header is not False and guess.counts_items(
        [row[::-1] for row in filled]
    ):
        reader.notes.append("The last cell counts each basket's items, and is left out.")
    if options.header is not False and rows:
        if guess.counts_items(rows) and header.names[0] not in taken:
            reader.notes.append("The first column counts each basket's items, and is left out.")
            taken.append(header.names[0])
        odd = guess.other_columns(rows, header)
        if left := [name for some in odd.values() for name in some if name not in taken]:
            is_key = "basket" in odd and left[0] == header.names[0] and not options.basket
            raise Unclear(
                f"In {file.name}, {listing(left)} seems to hold no items. If it does, add --no-header.",
                basket=left[:1] if is_key else options.basket,
                ignore=(*options.ignore, *left[is_key:]),
            )
    shown = dict.fromkeys(taken + reader.mentioned(header.names))

    lines = db.table(
        FILES.text_lines(
            files=locate.pattern(file.path), skip=header.skip, backslashes=file.backslashes
        )
    )
    if separator is None or (file.separator and all(len(row) == 1 for _, row in file.rows(","))):
        separator = "," if db.rows(FILES.not_integers(text_lines=lines)) else " "
    marks = {"separator": separator, "escaped": text.escaped(separator)}
    problem = f"{file.name} has a line whose quote is not closed: {{examples}}."
    db.check(FILES.open_quotes(text_lines=lines, **marks), problem)
    return FILES.split_lines(
        text_lines=lines,
        padding=padding or None,
        count_last=count_last,
        header=header.written
        and tuple(n for at, n in enumerate(header.names, 1) if n != f"column{at}"),
        positions=tuple(header.names.index(name) + 1 for name in taken) or (0,),
        columns=tuple(
            Alias(FILES.nth(position=header.names.index(name) + 1), name) for name in shown
        ),
        **marks,
    )


def _refuse_column_of_lists(file: TextFile, separator: str | None) -> None:
    top, *rows = [row for _, row in file.rows(separator or ",")] or [[]]
    for at, name in enumerate(top if top[1:] and rows else ()):
        if all(row[at:] for row in rows) and items.are_lists([row[at] for row in rows]):
            has_header = not items.are_lists([name])
            raise Unclear(
                f"In {file.name}, one column holds lists of items, and the others no items.",
                layout=None,
                header=None if has_header else False,
                item=name if has_header and name else f"column{at + 1}",
            )

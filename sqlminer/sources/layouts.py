"""Where each layout keeps its baskets and items."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TypeGuard

from sqlminer.db.templates import Alias, Column, Table, fragment, words_in
from sqlminer.errors import SqlminerError, listing
from sqlminer.options import Options, flag
from sqlminer.sources import columns, locate, text
from sqlminer.sources.reader import Opened, Reader, as_written
from sqlminer.sources.text import TextFile
from sqlminer.sources.weblog import read_visits

_ITEMS = "items of the row"


@dataclass
class Layout:
    """A table, and how to get each row's basket and item from it."""

    table: Table
    #: The source's own column names, for messages.
    columns: list[str]
    #: No key means that each row is a basket.
    keys: list[Column]
    item: object
    #: Whether `item` is a list of items.
    listed: bool = False
    #: Columns by the option that names them.
    roles: dict[str, object] = field(default_factory=dict)
    #: Whether times are whole numbers.
    counted_time: bool = False


def long(reader: Reader, source: object) -> Layout:
    options = reader.options
    separator = text.named_separator(options.separator)
    opened = reader.open(source, lambda file: _shape(file, separator, options))
    item = options.item and columns.find(options.item, opened.columns, "--item")
    listed = bool(item) and opened.columns[item or ""].endswith("]")
    if not item or not (options.basket or listed):
        raise SqlminerError(
            "Name the basket and item columns with --basket and --item, or give --layout baskets "
            f"if each line is a basket. The columns are {listing(opened.columns)}."
        )
    if item in _keys(opened, options):
        raise SqlminerError(f"Column {item!r} cannot be both the basket and the item.")
    layout, [column] = _read(reader, opened, [item])
    layout.item, layout.listed = column, listed
    if opened.columns[item].startswith("ENUM") and not listed:  # it would sort by its own order
        layout.item = fragment("sources/text", column=layout.item)
    return layout


def baskets(reader: Reader, source: object) -> Layout:
    options = reader.options
    if is_list_of_baskets(source):
        opened = Opened(
            table := reader.db.register("list", _arrow(source)), reader.db.columns(table)
        )
    elif texts := reader.texts(files := locate.files_in(source)):
        opened = _open_lines(reader, texts)
    else:
        opened = Opened(
            table := locate.open_typed(reader.db, source, files), reader.db.columns(table)
        )
    cells = _other_columns(opened, options)
    if lists := [name for name in cells if opened.columns[name].endswith("]")]:
        if lists[1:]:
            raise SqlminerError(f"Several columns hold lists: {listing(lists)}. Use --item.")
        cells = lists
    layout, items = _read(reader, opened, cells)
    if not lists and len({opened.columns[name] for name in cells}) > 1:
        items = [fragment("sources/text", column=item) for item in items]
    layout.item = items[0] if lists else fragment("sources/filled", cells=tuple(items))
    layout.listed = True
    return layout


def weblog(reader: Reader, source: object) -> Layout:
    visits = read_visits(reader, source)
    layout = Layout(visits, ["visit", "page", "time"], [Column("visit")], Column("page"))
    if reader.options.lifespan or reader.options.period:
        layout.roles["moment"] = Column("time")
    return layout


def is_list_of_baskets(source: object) -> TypeGuard[Iterable[object]]:
    frame = isinstance(source, str | bytes | Mapping) or any(
        hasattr(source, mark) for mark in ("collect", "columns", "schema")
    )
    return not frame and isinstance(source, Iterable)


def _arrow(source: Iterable[object]) -> object:
    import pyarrow as pa

    rows = []
    for basket in source:
        if isinstance(basket, str | bytes | Mapping) or not isinstance(basket, Iterable):
            raise SqlminerError(f"A basket must be a list or set of items, not {basket!r}.")
        rows.append(list(basket))
    try:
        items = pa.array(rows, from_pandas=True)
    except (pa.ArrowException, OverflowError) as error:
        raise SqlminerError(f"The items must all be text or all be numbers: {error}") from error
    if not rows or pa.types.is_null(items.type.value_type):
        items = pa.array(rows, pa.list_(pa.string()), from_pandas=True)
    return pa.table({_ITEMS: items})


def _open_lines(reader: Reader, texts: list[TextFile]) -> Opened:
    """Ragged files: the columns that options name, and each line's other cells as a list."""
    db, options = reader.db, reader.options
    named = _named(options)
    if named and not options.header:
        raise SqlminerError(
            f"In the baskets layout a file has no header, so no column {named[0]!r}. "
            "If its first row names the columns, add --header."
        )
    parts = []
    for file in texts:
        separator = text.named_separator(options.separator) or text.find_separator(file)
        shape = text.find_shape(file, separator, named) if options.header else None
        rows = db.table(
            "sources/text_lines",
            files=locate.patterns((file.path,)),
            skip=shape.skip if shape else int(file.sample.startswith("sep=")),
        )
        if separator is None:
            separator = "," if db.rows("sources/not_integers") else " "
        db.check(
            "sources/open_quotes",
            f"{file.name} has a line whose quote is not closed: {{examples}}.",
            separator=separator,
            escaped=text.escaped(separator),
        )
        names = shape.names if shape else ()
        mentioned = words_in(_expressions(options))
        taken = [columns.find(name, names, "The header") for name in named]
        taken += [name for name in names if name.casefold() in mentioned and name not in taken]
        parts.append(
            db.view(
                "sources/split_lines",
                text_lines=rows,
                separator=separator,
                escaped=text.escaped(separator),
                named=bool(taken),
                positions=tuple(names.index(name) + 1 for name in taken[: len(named)]) or (0,),
                columns=tuple(
                    Alias(fragment("sources/nth", position=names.index(name) + 1), name)
                    for name in taken
                ),
            )
        )
    table = db.union("split_lines", parts)
    return Opened(table, db.columns(table), separator)


def _shape(file: TextFile, separator: str | None, options: Options) -> text.Shape:
    return text.find_shape(file, separator, _named(options))


def _roles(options: Options) -> dict[str, str]:
    return {
        role: name
        for role in ("label", "time", "basket_weight")
        if (name := getattr(options, role))
    }


def _named(options: Options) -> list[str]:
    return [
        *columns.split(options.basket),
        *filter(None, [options.item]),
        *_roles(options).values(),
    ]


def _expressions(options: Options) -> list[str]:
    return [sql for sql in (options.where,) if sql]


def _keys(opened: Opened, options: Options) -> list[str]:
    names = columns.split(options.basket, opened.columns)
    return [columns.find(name, opened.columns, "--basket") for name in names]


def _other_columns(opened: Opened, options: Options) -> list[str]:
    """The columns that no option names."""
    named = [columns.find(name, opened.columns, role) for role, name in _roles(options).items()]
    named += _keys(opened, options)
    if others := [name for name in opened.columns if name not in named]:
        return others
    raise SqlminerError("No column is left to hold the items.")


def _read(reader: Reader, opened: Opened, items: list[str]) -> tuple[Layout, list[object]]:
    """Type what the options' SQL mentions; keep keys, items and labels as they are written."""
    options = reader.options
    keys = _keys(opened, options)
    roles = {
        role: columns.find(name, opened.columns, flag(role))
        for role, name in _roles(options).items()
    }
    mentioned = words_in(_expressions(options))
    used = [name for name in opened.columns if name.casefold() in mentioned]
    textual = {options.item and items[0], roles.get("label")}
    typed = [name for name in used if name not in textual] if opened.separator else []
    table = opened.table
    # A column that is looked through to tell its format is stored first: a source is read once.
    looked_through = [name for role, name in roles.items() if role != "label"]
    if typed or any(opened.columns[name].startswith(columns.PROFILED) for name in looked_through):
        table = reader.read(opened, [*keys, *items, *roles.values(), *used], typed)

    def written(name: str) -> Column:
        return Column(as_written(name) if name in typed else name)

    layout = Layout(table, list(opened.columns), list(map(written, keys)), item=None)
    if "label" in roles:
        layout.roles["label"] = Column(roles["label"])
    if name := roles.get("basket_weight"):
        column, type = written(name).name, opened.columns[name]
        layout.roles["weight"] = columns.number(
            reader.db, table, column, type, options, opened.separator or "", "--basket-weight"
        )
    if name := roles.get("time"):
        types = {written(name).name: opened.columns[name]}
        [moment], kinds = columns.times(reader.db, table, types, options, f"Column {name!r}")
        layout.counted_time = True in kinds
        layout.roles["moment"] = moment or fragment("temporal/no_time")
    return layout, list(map(written, items))

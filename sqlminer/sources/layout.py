"""What every layout gives, and how it picks the columns that options name."""

from dataclasses import dataclass, field

from sqlminer.db.templates import Column, Table, fragment, words_in
from sqlminer.errors import SqlminerError
from sqlminer.options import Options
from sqlminer.sources import columns
from sqlminer.sources.reader import Opened, Reader, as_written
from sqlminer.specs import flag


@dataclass
class Layout:
    """A table, and how to get each row's basket and item from it."""

    table: Table
    #: The source's own column names, for messages.
    columns: list[str]
    #: By name. No key means that each row is a basket.
    keys: dict[str, Column]
    #: The columns that hold the items, by name.
    cells: dict[str, Column]
    item: object = None
    #: Whether `item` is a list of items.
    listed: bool = False
    by: dict[str, Column] = field(default_factory=dict)
    #: `label`, `moment` and `weight`, where there are such.
    roles: dict[str, object] = field(default_factory=dict)
    #: Whether times are whole numbers.
    counted_time: bool = False


def named(options: Options) -> list[str]:
    """The columns that options name, as the user spelt them."""
    single = (options.item, *_roles(options).values())
    return [*columns.split(options.basket), *columns.split(options.by), *filter(None, single)]


def mentioned(reader: Reader, names: list[str]) -> list[str]:
    """The columns that the options' SQL may use."""
    words = words_in(filter(None, (reader.options.where, reader.options.value)), reader.db.dialect)
    return [name for name in names if name.casefold() in words]


def unnamed(opened: Opened, options: Options) -> list[str]:
    """The columns that no option names."""
    taken = [*_several(opened, options, "basket"), *_several(opened, options, "by")]
    taken += [
        columns.find(name, opened.columns, flag(role)) for role, name in _roles(options).items()
    ]
    if others := [name for name in opened.columns if name not in taken]:
        return others
    raise SqlminerError("No column is left to hold the items.")


def pick(reader: Reader, opened: Opened, cells: list[str], stored: bool = False) -> Layout:
    """Type what the options' SQL mentions; keep keys, items and labels as they are written."""
    options = reader.options
    keys, by = _several(opened, options, "basket"), _several(opened, options, "by")
    roles = {
        role: columns.find(name, opened.columns, flag(role))
        for role, name in _roles(options).items()
    }
    if options.item and cells[0] in keys:
        raise SqlminerError(f"Column {cells[0]!r} cannot be both the basket and the item.")
    used = mentioned(reader, list(opened.columns))
    textual = {options.item and cells[0], roles.get("label")}
    typed = [
        name
        for name in used
        if name not in textual and opened.columns[name] == "VARCHAR" and opened.separator
    ]
    table = opened.table
    # A column that is looked through to tell its format is stored first: a source is read once.
    looked_through = [opened.columns[name] for role, name in roles.items() if role != "label"]
    if stored or typed or any(type.startswith(columns.PROFILED) for type in looked_through):
        table = reader.read(opened, [*keys, *by, *cells, *roles.values(), *used], typed)

    def written(names: list[str]) -> dict[str, Column]:
        return {name: Column(as_written(name) if name in typed else name) for name in names}

    layout = Layout(table, list(opened.columns), written(keys), written(cells), by=written(by))
    for role, name in roles.items():
        column, type = written([name])[name], opened.columns[name]
        if role == "label":
            layout.roles["label"] = column
        elif role == "basket_weight":
            layout.roles["weight"] = columns.number(
                reader.db, table, column.name, type, options, opened.separator or "", flag(role)
            )
        else:
            [moment], kinds = columns.times(
                reader.db, table, {column.name: type}, options, f"Column {name!r}"
            )
            layout.counted_time = True in kinds
            layout.roles["moment"] = moment or fragment("temporal/no_time")
    return layout


def _roles(options: Options) -> dict[str, str]:
    roles = ("label", "time", "basket_weight")
    return {role: name for role in roles if (name := getattr(options, role))}


def _several(opened: Opened, options: Options, option: str) -> list[str]:
    names = columns.split(getattr(options, option), opened.columns)
    return list(dict.fromkeys(columns.find(name, opened.columns, flag(option)) for name in names))

"""What every layout gives, and how it picks the columns that options name."""

from dataclasses import dataclass, field, replace

from sqlminer.db.steps import ANY, Rows, Topic
from sqlminer.db.values import Alias, Column, Table
from sqlminer.errors import SqlminerError
from sqlminer.options import Options
from sqlminer.sources import columns, names
from sqlminer.sources.reader import Opened, Reader
from sqlminer.specs import flag

TIMES = Topic("times")


@dataclass(frozen=True)
class Layout:
    """A table, and how to get each row's basket and item from it."""

    table: Rows
    #: The source's own column names, for messages.
    columns: list[str]
    #: By name. No key means that each row is a basket.
    keys: dict[str, object]
    #: The columns that hold the items, by name.
    cells: dict[str, object]
    item: object = None
    #: Whether `item` is a list of items.
    listed: bool = False
    by: dict[str, object] = field(default_factory=dict)
    label: object = None
    moment: object = None
    weight: object = None
    #: Whether times are whole numbers, if that is known.
    counted_time: bool | None = False
    #: For a log: what became of each of its lines.
    tally: Table | None = None
    #: Whether to read it again, for each step that needs it, is quicker than to copy it.
    rereadable: bool = False


def unnamed(opened: Opened, options: Options) -> list[str]:
    """The columns that no option names."""
    taken = {
        *_several(opened, options, "basket"),
        *_several(opened, options, "by"),
        *_roles(opened, options).values(),
    }
    if others := [name for name in opened.columns if name not in taken]:
        return others
    raise SqlminerError("No column is left to hold the items.")


def pick(reader: Reader, opened: Opened, cells: list[str], stored: bool = False) -> Layout:
    """Type what the options' SQL mentions; keep keys, items and labels as they are written."""
    options, roles = reader.options, _roles(opened, reader.options)
    keys, by = _several(opened, options, "basket"), _several(opened, options, "by")
    if options.item and cells[0] in keys:
        raise SqlminerError(f"Column {cells[0]!r} cannot be both the basket and the item.")
    used = reader.mentioned(opened.columns)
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
        table = _typed(reader, opened, [*keys, *by, *cells, *roles.values(), *used], typed)

    def spelling(name: str) -> str:
        return _as_written(name) if name in typed else name

    def written(some: list[str]) -> dict[str, object]:
        return {name: opened.cell(spelling(name)) for name in some}

    layout = Layout(table, list(opened.columns), written(keys), written(cells), by=written(by))
    if name := roles.get("label"):
        layout = replace(layout, label=opened.cell(name))
    if name := roles.get("basket_weight"):
        type, separator = opened.columns[name], opened.separator or ""
        layout = replace(
            layout,
            weight=columns.number(
                reader, table, spelling(name), type, separator, "--basket-weight"
            ),
        )
    if name := roles.get("time"):
        [moment], kinds = columns.times(
            reader, table, {spelling(name): opened.columns[name]}, f"Column {name!r}"
        )
        layout = replace(
            layout,
            moment=moment or TIMES.missing(counted=False),
            counted_time=next(iter(kinds), False),
        )
    return layout


def _typed(reader: Reader, opened: Opened, needed: list[str], typed: list[str]) -> Rows:
    """Some columns, stored, with the `typed` ones as the numbers or dates that they spell."""
    used = tuple(map(Column, dict.fromkeys(needed)))
    cells = reader.db.table(ANY.project(source=opened.table, columns=used))
    converted = (
        Alias(columns.typed(reader, cells, name, opened.separator or ""), name) for name in typed
    )
    # Keys are read from these copies: as numbers, 1.10 and 1.1 would be one.
    copies = (Alias(c, _as_written(c.name)) if c.name in typed else c for c in used)
    return ANY.project(source=cells, columns=(*converted, *copies)) if typed else cells


def _as_written(name: str) -> str:
    return f"{name} as written"


def _roles(opened: Opened, options: Options) -> dict[str, str]:
    return {
        role: names.find(name, opened.columns, flag(role))
        for role, name in names.roles(options).items()
    }


def _several(opened: Opened, options: Options, option: str) -> list[str]:
    given = names.split(getattr(options, option), opened.columns)
    return list(dict.fromkeys(names.find(name, opened.columns, flag(option)) for name in given))

"""What every layout gives, and how it picks the columns that options name."""

from dataclasses import dataclass, field, replace

from sqlminer.db.base import Database
from sqlminer.db.steps import ANY, Rows, Topic
from sqlminer.db.values import Alias, Column, Table
from sqlminer.errors import QueryError, SqlminerError, listing
from sqlminer.options import Options
from sqlminer.sources import columns, filling, names
from sqlminer.sources.reader import Opened, Reader
from sqlminer.specs import flag

TIMES, CELLS = Topic("times"), Topic("cells")
_VALUE = Column("value of the line")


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
    customer: object = None
    #: Set if --value must not be worked out from `table`.
    value: object = None
    #: Whether times are whole numbers, if that is known.
    counted_time: bool | None = False
    #: For a log: what became of each of its lines.
    tally: Table | None = None
    #: Whether to read it again, for each step that needs it, is quicker than to copy it.
    rereadable: bool = False
    #: Options that the data settled.
    settled: dict[str, object] = field(default_factory=dict)


def unnamed(opened: Opened, options: Options) -> list[str]:
    """The columns that no option names."""
    taken = {
        *_several(opened, options, "basket"),
        *_several(opened, options, "by"),
        *_several(opened, options, "ignore"),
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
        if name not in textual
        and opened.columns[name] == "VARCHAR"
        and (opened.separator or opened.is_json)
    ]
    if "clock" in roles and not (reader.db.live and reader.db.reads_files):
        raise SqlminerError(
            "--time DATE,TIME cannot be used with a script or Spark. Add them in a SELECT."
        )
    if options.fill_down:
        opened = filling.keys_filled_down(opened, keys)
    # What holds for a whole order may stand on its first line only.
    about_orders = [
        *by,
        *reader.mentioned(opened.columns, "where"),
        *(roles[r] for r in roles if r != "label"),
    ]
    about_orders = [n for n in dict.fromkeys(about_orders) if n not in (*keys, *cells)]
    about_orders = about_orders if opened.file and keys and options.item else []
    table, sparse = opened.table, []
    # A column that is looked through to tell its format is stored first: a source is read once.
    looked_through = [
        opened.columns[name] for role, name in roles.items() if role not in ("label", "customer")
    ]
    if (
        stored
        or typed
        or about_orders
        or "clock" in roles
        or any(type.startswith(columns.PROFILED) for type in looked_through)
    ):
        needed = tuple(map(Column, dict.fromkeys([*keys, *by, *cells, *roles.values(), *used])))
        table = reader.db.table(ANY.project(source=opened.table, columns=needed))
        sparse = filling.on_first_lines(reader, opened, table, keys, about_orders)
        table = _typed(reader, opened, table, needed, typed)

    def spelling(name: str) -> str:
        return _as_written(name) if name in typed else name

    def written(some: list[str]) -> dict[str, object]:
        return {name: opened.cell(spelling(name)) for name in some}

    layout = Layout(table, list(opened.columns), written(keys), written(cells), by=written(by))
    if name := roles.get("label"):
        layout = replace(layout, label=opened.cell(name))
    if name := roles.get("customer"):
        layout = replace(layout, customer=opened.cell(spelling(name)))
        if opened.file:
            layout = replace(layout, customer=CELLS.unless_missing(column=layout.customer))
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
        if moment and (clock := roles.get("clock")):
            if True in kinds:
                raise SqlminerError(
                    f"Column {name!r} holds whole numbers. If they are dates, give --date-format."
                )
            moment = CELLS.at_time_of_day(
                date=moment, time=columns.time_of_day(reader, table, spelling(clock))
            )
        layout = replace(
            layout,
            moment=moment or TIMES.missing(counted=False),
            counted_time=next(iter(kinds), False),
        )
    if sparse:  # a value stays on its own line, or an order's total would count for each
        value = expression(reader.db, layout, "--value", options.value)
        copies = [*sparse, *(_as_written(name) for name in sparse if name in typed)]
        filled = filling.spread(
            table, [spelling(key) for key in keys], copies, value and Alias(value, _VALUE.name)
        )
        layout = replace(layout, table=filled, value=value and _VALUE)
    return layout


def expression(db: Database, layout: Layout, option: str, text: str | None) -> object:
    sql = text and db.user_expression(text, option)
    if sql and db.live:
        try:
            db.columns(ANY.project(source=layout.table, columns=sql))
        except QueryError as error:
            raise SqlminerError(
                f"{option} does not fit the source: {error.reason}\n"
                f"The columns are {listing(layout.columns)}."
            ) from error
    return sql


def _typed(
    reader: Reader, opened: Opened, cells: Table, used: tuple[Column, ...], typed: list[str]
) -> Rows:
    """The stored columns, with the `typed` ones as the numbers or dates that they spell."""
    converted = (
        Alias(columns.typed(reader, cells, name, opened.separator), name) for name in typed
    )
    # Keys are read from these copies: as numbers, 1.10 and 1.1 would be one.
    copies = (Alias(c, _as_written(c.name)) if c.name in typed else c for c in used)
    return ANY.project(source=cells, columns=(*converted, *copies)) if typed else cells


def _as_written(name: str) -> str:
    return f"{name} as written"


def _roles(opened: Opened, options: Options) -> dict[str, str]:
    return {
        role: names.find(name, opened.columns, flag(role.replace("clock", "time")))
        for role, name in names.roles(options, opened.columns).items()
    }


def _several(opened: Opened, options: Options, option: str) -> list[str]:
    given = names.split(getattr(options, option), opened.columns)
    return list(dict.fromkeys(names.find(name, opened.columns, flag(option)) for name in given))

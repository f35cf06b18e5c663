"""What every layout gives, and how it takes the columns of a Reading."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import chain

from sqlminer.db.base import Database
from sqlminer.db.steps import ANY, Rows, Topic
from sqlminer.db.values import Alias, Column, Table
from sqlminer.errors import QueryError, SqlminerError, listing
from sqlminer.sources import columns, filling, strays
from sqlminer.sources.columns import TimeKind
from sqlminer.sources.names import Role
from sqlminer.sources.reader import Opened, Reader
from sqlminer.sources.sample import Reading
from sqlminer.specs import flag

TIMES, CELLS = Topic("times"), Topic("cells")
_VALUE = Column("value of the line")


@dataclass(frozen=True)
class Layout:
    """A table, and how to get each row's basket and item from it."""

    table: Rows
    opened: Opened
    #: By name. No key means that each row is a basket.
    keys: dict[str, object]
    #: The columns that hold the items, by name.
    cells: dict[str, object]
    item: object = None
    #: Whether `item` is a list of items.
    listed: bool = False
    by: dict[str, object] = field(default_factory=dict)
    #: What the step `lines` takes for each role that the run has.
    roles: dict[str, object] = field(default_factory=dict)
    time_kind: TimeKind = "dates"
    #: For a log: what became of each of its lines.
    tally: Table | None = None
    #: Whether to read it again, for each step that needs it, is quicker than to copy it.
    rereadable: bool = False
    #: Options that the data settled.
    settled: dict[str, object] = field(default_factory=dict)


def pick(reader: Reader, opened: Opened, reading: Reading, stored: bool = False) -> Layout:
    """Type what the options' SQL mentions; keep keys, items and labels as they are written."""
    options, roles, keys, cells = reader.options, reading.roles, list(reading.keys), reading.cells
    used = reader.mentioned(opened.columns)
    textual = {options.item and cells[0], *(n for r in roles if r.kind == "text" for n in roles[r])}
    is_spelt = opened.separator or (opened.files and opened.files.format == "json")
    typed = [n for n in used if is_spelt and n not in textual and opened.columns[n] == "VARCHAR"]
    has_clock = any(some[1:] for some in roles.values())
    if has_clock and not opened.origin.has_sample:
        raise SqlminerError(
            "--time DATE,TIME cannot be used with a script or Spark. Add them in a SELECT."
        )
    if options.fill_down:
        opened = filling.keys_filled_down(opened, keys)
    # What holds for a whole order may stand on its first line only.
    of_basket = (name for role in roles if not role.of_item for name in roles[role])
    about_orders = [*reading.by, *reader.mentioned(opened.columns, "where"), *of_basket]
    about_orders = [n for n in dict.fromkeys(about_orders) if n not in (*keys, *cells)]
    about_orders = about_orders if opened.file and keys and options.item else []
    table, sparse = opened.table, []
    # A column that is looked through to tell its format is stored first: a source is read once.
    formatted = (opened.columns[roles[role][0]] for role in roles if role.has_format)
    is_profiled = has_clock or any(type.startswith(columns.PROFILED) for type in formatted)
    if stored or typed or about_orders or is_profiled:
        names = dict.fromkeys(chain(keys, reading.by, cells, *roles.values(), used))
        needed = tuple(map(Column, names))
        table = reader.db.table(ANY.project(source=opened.table, columns=needed))
        sparse = filling.on_first_lines(reader, opened, table, keys, about_orders)
        table = _typed(reader, opened, table, needed, typed)

    def spelling(name: str) -> str:
        return _as_written(name) if name in typed else name

    def written(some: Iterable[str]) -> dict[str, object]:
        return {name: opened.cell(spelling(name)) for name in some}

    layout = Layout(table, opened, keys=written(keys), cells=written(cells), by=written(reading.by))
    for role, some in roles.items():
        layout = _with_role(reader, layout, role, {name: spelling(name) for name in some})
    if sparse:  # a value stays on its own line, or an order's total would count for each
        value = layout.roles.get("value")
        copies = [*sparse, *(_as_written(name) for name in sparse if name in typed)]
        filled = filling.spread(
            table, [spelling(key) for key in keys], copies, value and Alias(value, _VALUE.name)
        )
        layout = replace(layout, table=filled, roles=layout.roles | {"value": value and _VALUE})
    return layout


def _with_role(reader: Reader, layout: Layout, role: Role, spelt: dict[str, str]) -> Layout:
    """`spelt` has the role's columns, each with the name of its cells as written."""
    opened, table, kind, option = layout.opened, layout.table, layout.time_kind, flag(role.option)
    (name, column), *clock = spelt.items() or [("", "")]
    own = replace(opened, table=table, columns={column: opened.columns.get(name, "")})
    if role.kind == "sql":
        value = _amount(reader, layout, option, getattr(reader.options, role.option))
    elif role.kind == "number":
        value = columns.number(reader, own, column, option)
    elif role.kind == "time":
        [value], kinds = columns.times(reader, own, f"Column {name!r}", reader.options.date_format)
        kind = next(iter(kinds), kind)
        if value and clock and kind == "numbers":
            raise SqlminerError(
                f"Column {name!r} holds whole numbers. If they are dates, give --date-format."
            )
        if value and clock:
            time = columns.time_of_day(reader, table, clock[0][1])
            value = CELLS.at_time_of_day(date=value, time=time)
        value = value or TIMES.missing(whole_numbers=False)
    else:
        value = opened.cell(column)
    layout = replace(layout, roles=layout.roles | {role.column: value}, time_kind=kind)
    if (
        role.kind == "time"
        and reader.shape.ordered
        and reader.options.time_zone
        and kind != "numbers"
    ):
        # Local times repeat an hour when the clocks go back, and so lose their order.
        in_utc = replace(reader, options=replace(reader.options, time_zone=None))
        utc = _with_role(in_utc, layout, role, spelt).roles[role.column]
        layout = replace(layout, roles=layout.roles | {"utc": utc})
    return layout


def _amount(reader: Reader, layout: Layout, option: str, text: str) -> object:
    with strays.explaining(reader, layout.opened):
        sql = expression(reader.db, layout, option, text)
    if layout.opened.origin.has_sample:
        types = reader.db.columns(ANY.project(source=layout.table, columns=sql))
        if "VARCHAR" in types.values():
            return CELLS.unless_missing(column=sql)
    return sql


def expression(db: Database, layout: Layout, option: str, text: str | None) -> object:
    sql = text and db.user_expression(text, option)
    if sql and db.live:
        try:
            db.columns(ANY.project(source=layout.table, columns=sql))
        except QueryError as error:
            raise SqlminerError(
                f"{option} does not fit the source: {error.reason}\n"
                f"The columns are {listing(layout.opened.columns)}."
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

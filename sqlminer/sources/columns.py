"""Finds columns by name, and reads the numbers and dates that people write as text."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import product
from types import SimpleNamespace as Row

from sqlminer.db.base import Database
from sqlminer.db.templates import Column, Fragment, Table, fragment
from sqlminer.errors import SqlminerError, did_you_mean, listing, log
from sqlminer.options import Options

# Separators are made spaces before these apply. %y comes first, or %Y reads 10 as the year 10.
_CLOCKS = ("", " %H:%M", " %H:%M:%S", " %H:%M:%S %f", " %I:%M %p", " %I:%M:%S %p")
_PLAIN_DATES = ("%d %b %y", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")
_ORDERS = {"day-first": ("%d %m %y", "%d %m %Y"), "month-first": ("%m %d %y", "%m %d %Y")}
_WHOLE = tuple(
    u + size for u in ("", "U") for size in ("TINYINT", "SMALLINT", "INTEGER", "BIGINT", "HUGEINT")
)
_FRACTIONAL = ("FLOAT", "DOUBLE", "DECIMAL")
#: Types whose values must be looked at before they can be read as times or weights.
PROFILED = ("VARCHAR", *_FRACTIONAL)


class NoSuchColumn(SqlminerError):
    pass


def find(name: str, columns: Iterable[str], option: str) -> str:
    """The column that `name` means, whatever its case and stray spaces."""
    columns = list(columns)
    if name in columns:
        return name
    for column in columns:
        if column.strip().casefold() == name.strip().casefold():
            return column
    raise NoSuchColumn(
        f"{option}: there is no column {name!r}.{did_you_mean(name, columns)} "
        f"The columns are {listing(columns)}."
    )


def split(names: Sequence[str], columns: Iterable[str] = ()) -> list[str]:
    """`a,b` is two columns, unless a column is called that."""
    whole = {column.strip().casefold() for column in columns}
    return [
        part
        for name in names
        for part in ([name] if name.strip().casefold() in whole else name.split(","))
    ]


def typed(db: Database, table: Table, name: str, options: Options, separator: str) -> object:
    """A text column as whole numbers, numbers, truth values or times, if every value is one."""
    column = Column(name)
    fits = db.row("sources/profile", source=table, column=column)
    if not fits.filled:
        return fragment("sources/null") if not fits.marked else column
    if (number := _number(name, fits, options, separator)) is not None:
        return number
    if fits.boolean:
        return fragment("sources/boolean", column=column)
    if fits.dated:
        return _time_reading(db, table, [name], options, f"Column {name!r}")(column)
    _warn_if_mostly_numbers(name, fits)
    return column


def _warn_if_mostly_numbers(name: str, fits: Row) -> None:
    if fits.numbers > fits.filled / 2:
        cause = fits.not_a_number or fits.example
        log.warning(f"Column {name!r} is read as text, because it has {cause!r}.")


def number(
    db: Database, table: Table, name: str, type: str, options: Options, separator: str, what: str
) -> object:
    """A column that must hold numbers."""
    value: object = Column(name)
    if type == "VARCHAR" and db.reads_files:
        fits = db.row("sources/profile", source=table, column=value)
        value = _number(name, fits, options, separator) if fits.filled else None
        if value is None and fits.filled:
            example = fits.not_a_number or fits.example
            raise SqlminerError(f"{what} must be finite numbers in one format, not {example!r}.")
    elif not type.startswith((*_WHOLE, *_FRACTIONAL, '"NULL"')):
        raise SqlminerError(f"{what} must be numbers, not {type}.")
    return fragment("sources/double", column=value)


def number_if_any(
    db: Database, table: Table, column: Column, type: str, options: Options, separator: str | None
) -> Fragment | None:
    """A column as numbers, if it is numeric or a text file's column of nothing else."""
    value: object = column if type.startswith((*_WHOLE, *_FRACTIONAL)) and type[-1] != "]" else None
    if separator and (fits := db.row("sources/profile", source=table, column=column)).filled:
        value = _number(column.name, fits, options, separator)
        if value is None:
            _warn_if_mostly_numbers(column.name, fits)
    return fragment("sources/double", column=value) if value else None


def _number(name: str, fits: Row, options: Options, separator: str) -> Fragment | None:
    if fits.integer:
        return fragment("sources/integer", column=Column(name))
    marks = [mark for mark, fit in ((".", fits.point), (",", fits.comma)) if fit]
    if options.decimal in marks:
        marks = [options.decimal]
    if len(marks) > 1 and fits.example and (separator == ";" or fits.has_comma):
        raise SqlminerError(
            f"Numbers such as {fits.example!r} could have a decimal mark or a thousands "
            "separator. Give --decimal . or --decimal ,"
        )
    return fragment("sources/number", column=Column(name), decimal=marks[0]) if marks else None


def times(
    db: Database, table: Table, types: Mapping[str, str], options: Options, what: str
) -> tuple[list[object], set[bool]]:
    """Columns that must hold times: them as local times or whole numbers, and which they are.

    Text columns are read together, so a date in any of them settles day-first or month-first.
    """
    values: dict[str, object] = {}
    counted, written = set(), []
    for name, type in types.items():
        column = Column(name)
        if type == "VARCHAR" and not db.reads_files:
            problem = f"{what} must be dates, times or ISO text here, not {{examples}}."
            db.check("spark/not_iso", problem, source=table, column=column)
            type = "TIMESTAMP"
        elif type == "VARCHAR":
            fits = db.row("sources/profile", source=table, column=column)
            type = "BIGINT" if fits.integer else type if fits.filled else '"NULL"'
        if type.startswith(("DATE", "TIMESTAMP")):
            zone = {"zoned": "ZONE" in type, "time_zone": options.time_zone or "UTC"}
            values[name] = fragment("temporal/local_time", column=column, **zone)
            counted.add(False)
        elif type == '"NULL"':
            values[name] = None
        elif type == "VARCHAR" or (type in _WHOLE and options.date_format not in (None, *_ORDERS)):
            written.append(name)
            counted.add(False)
        elif type.startswith((*_WHOLE, *_FRACTIONAL)):
            if type not in _WHOLE:
                problem = f"{what} must be dates, times or whole numbers, not {{examples}}."
                db.check("temporal/fractions", problem, source=table, column=column)
            values[name] = fragment("sources/integer", column=column)
            counted.add(True)
        else:
            raise SqlminerError(f"{what} must be dates, times or whole numbers, not {type}.")
    if written:
        read = _time_reading(db, table, written, options, what)
        values |= {name: read(fragment("sources/text", column=Column(name))) for name in written}
    return [values[name] for name in types], counted


def _time_reading(
    db: Database, table: Table, names: Sequence[str], options: Options, what: str
) -> Callable[[object], Fragment]:
    """The one way to read these text columns as times. Never guesses day-first or month-first."""
    given, reading = options.date_format, partial(time_in_order, options)
    a, b = (given or order for order in _ORDERS)
    cells = tuple(fragment("sources/text", column=Column(name)) for name in names)
    readings = {"a": reading(a, Column("cell")), "b": reading(b, Column("cell"))}
    fits = db.row("sources/time_profile", source=table, columns=cells, **readings)
    if fits.a_fails is None and fits.b_fails is None and fits.differs is not None:
        raise SqlminerError(
            f"{what}: every date, such as {fits.differs!r}, can be read day-first or month-first. "
            "Give --date-format day-first or --date-format month-first."
        )
    if fits.a_fails is not None and fits.b_fails is not None:
        examples = listing(dict.fromkeys((fits.a_fails, fits.b_fails)))
        raise SqlminerError(
            f"{what} has values that are not dates"
            + (f" written {given}" if given else " in one format")
            + f": {examples}. Correct them, or give --date-format, as in '%d/%m/%Y %H:%M'."
        )
    return partial(reading, a if fits.a_fails is None else b)


def time_in_order(options: Options, order: str, column: object) -> Fragment:
    """Text as a time: day-first, month-first, or by a format."""
    zone = options.time_zone or "UTC"
    if order not in _ORDERS:
        zoned = "%z" in order.lower()
        return fragment(
            "sources/formatted_time", column=column, format=order, zoned=zoned, time_zone=zone
        )
    return fragment(
        "sources/time",
        column=column,
        formats=tuple(map("".join, product(_ORDERS[order] + _PLAIN_DATES, _CLOCKS))),
        year_first=tuple("%Y %m %d" + clock for clock in _CLOCKS),
        time_zone=zone,
    )

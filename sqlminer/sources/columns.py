"""Finds columns by name, and reads the numbers and dates that people write as text."""

from collections.abc import Iterable, Sequence
from itertools import product

from sqlminer.db.base import Database
from sqlminer.db.templates import Column, Fragment, Table, fragment
from sqlminer.errors import SqlminerError, did_you_mean, listing
from sqlminer.options import Options

# Separators are made spaces before these apply. %y comes first, or %Y reads 10 as the year 10.
_CLOCKS = ("", " %H:%M", " %H:%M:%S", " %H:%M:%S %f", " %I:%M %p", " %I:%M:%S %p")
_PLAIN_DATES = ("%d %b %y", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")
_ORDERS = {"day-first": ("%d %m %y", "%d %m %Y"), "month-first": ("%m %d %y", "%m %d %Y")}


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
    if fits.integer:
        return fragment("sources/integer", column=column)
    if fits.point and fits.comma and not options.decimal and (separator == ";" or fits.has_comma):
        raise SqlminerError(
            f"Column {name!r} has numbers such as {fits.example!r}, whose mark could be a decimal "
            "or a thousands separator. Give --decimal . or --decimal ,"
        )
    if fits.point and options.decimal != ",":
        return fragment("sources/number", column=column, decimal=".")
    if fits.comma and options.decimal != ".":
        return fragment("sources/number", column=column, decimal=",")
    if fits.boolean:
        return fragment("sources/boolean", column=column)
    if fits.dated:
        return as_time(db, table, name, options)
    return column


def as_time(db: Database, table: Table, name: str, options: Options) -> Fragment:
    """A text column as times. Refuses to choose between day-first and month-first."""
    given = options.date_format

    def reading(order: str) -> Fragment:
        column, zone = Column(name), "UTC"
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

    first, second = (reading(given or order) for order in _ORDERS)
    fits = db.row("sources/time_profile", source=table, column=Column(name), a=first, b=second)
    if fits.a_fails is None and fits.b_fails is None and fits.differs is not None:
        raise SqlminerError(
            f"Every date in column {name!r}, such as {fits.differs!r}, can be read day-first or "
            "month-first. Give --date-format day-first or --date-format month-first."
        )
    if fits.a_fails is not None and fits.b_fails is not None:
        examples = listing(dict.fromkeys((fits.a_fails, fits.b_fails)))
        raise SqlminerError(
            f"Column {name!r} has values that are not dates"
            + (f" written {given}" if given else " in one format")
            + f": {examples}. Correct them, or give --date-format, as in '%d/%m/%Y %H:%M'."
        )
    return first if fits.a_fails is None else second

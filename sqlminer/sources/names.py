"""Finds the columns that options name."""

from collections.abc import Iterable, Sequence

from sqlminer.errors import SqlminerError, did_you_mean, listing
from sqlminer.options import Options


class NoSuchColumn(SqlminerError):
    pass


class IfPresent(str):
    """The name of a column that the source may lack."""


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


def roles(options: Options, columns: Iterable[str] = ()) -> dict[str, str]:
    """The columns that say something about a row, by option; `clock` is the second of --time."""
    times = split([options.time], columns) if options.time else []
    if times[2:]:
        raise SqlminerError("--time takes one column, or a date's and a time of day's.")
    given = {
        "label": options.label,
        "basket_weight": options.basket_weight,
        "customer": options.customer,
    }
    given |= zip(("time", "clock"), times, strict=False)
    present = {column.strip().casefold() for column in columns}
    return {
        role: name
        for role, name in given.items()
        if name and (not isinstance(name, IfPresent) or name.strip().casefold() in present)
    }


def named(options: Options, columns: Iterable[str] = ()) -> list[str]:
    """All the columns that options name, as the user spelt them."""
    several = split([*options.basket, *options.by, *options.ignore], columns)
    return [*several, *filter(None, (options.item, *roles(options, columns).values()))]

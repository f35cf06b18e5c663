"""Finds the columns that options name."""

from collections.abc import Iterable, Sequence

from sqlminer.errors import SqlminerError, did_you_mean, listing
from sqlminer.options import Options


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


def roles(options: Options) -> dict[str, str]:
    """The columns that say something about a row, by option."""
    return {
        role: name
        for role in ("label", "time", "basket_weight")
        if (name := getattr(options, role))
    }


def named(options: Options) -> list[str]:
    """All the columns that options name, as the user spelt them."""
    single = (options.item, *roles(options).values())
    return [*split(options.basket), *split(options.by), *filter(None, single)]

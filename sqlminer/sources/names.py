"""The roles that a column can have, and the columns that options name."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Literal

from sqlminer.errors import SqlminerError, did_you_mean, listing
from sqlminer.options import Options
from sqlminer.specs import flag


@dataclass(frozen=True)
class Role:
    """What a row says besides its basket and item."""

    option: str
    #: Its name in the step `lines`.
    column: str
    kind: Literal["text", "id", "number", "time", "sql"]
    #: Whether it is about one item. Otherwise it holds for the whole basket.
    of_item: bool = False

    @property
    def has_format(self) -> bool:
        return self.kind in ("number", "time")


ROLES = (
    Role(option="label", column="label", kind="text", of_item=True),
    Role(option="basket_weight", column="weight", kind="number"),
    Role(option="customer", column="customer", kind="id"),
    Role(option="time", column="moment", kind="time"),
    Role(option="value", column="value", kind="sql", of_item=True),
)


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


def roles(options: Options, columns: Iterable[str] = ()) -> dict[Role, list[str]]:
    """Each role that the options give, with the columns that they name for it."""
    present, found = {column.strip().casefold() for column in columns}, dict[Role, list[str]]()
    for role in ROLES:
        name = getattr(options, role.option)
        if not name or (isinstance(name, IfPresent) and name.strip().casefold() not in present):
            continue
        found[role] = {"sql": [], "time": split([name], columns)}.get(role.kind, [name])
        if found[role][2:]:
            raise SqlminerError("--time takes one column, or a date's and a time of day's.")
    return found


def refuse_roles_of_item(options: Options, cause: str) -> None:
    if any(getattr(options, role.option) for role in ROLES if role.of_item):
        flags = " and ".join(flag(role.option) for role in ROLES if role.of_item)
        raise SqlminerError(f"{flags} need one item a row, but {cause}.")


def named(options: Options, columns: Iterable[str] = ()) -> list[str]:
    """All the columns that options name, as the user spelt them."""
    several = split([*options.basket, *options.by, *options.ignore], columns)
    return [*several, *filter(None, chain([options.item], *roles(options, columns).values()))]

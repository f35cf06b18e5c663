"""The user's other tables, such as weights or shelf dates: an item, then facts about it."""

from collections.abc import Mapping
from dataclasses import dataclass

from sqlminer.db.templates import Alias, Column, Table, fragment
from sqlminer.errors import SqlminerError, listing
from sqlminer.sources import baskets, text
from sqlminer.sources.reader import Reader
from sqlminer.specs import flag


@dataclass(frozen=True)
class Listing:
    """A stored table whose first column is `item_text`; the others are `fact1`, `fact2`, ..."""

    table: Table
    #: The facts' own names, and their types.
    names: list[str]
    types: list[str]
    separator: str


def read(reader: Reader, option: str, facts: int | None) -> Listing:
    """Read an option's table by position. `facts` is how many columns follow the item."""
    source = getattr(reader.options, option)
    if isinstance(source, Mapping) or (baskets.is_list(source) and hasattr(source, "items")):
        source = [
            (item, *(value if isinstance(value, list | tuple) else [value]))
            for item, value in source.items()  # a dict, or a pandas Series
        ]
    try:
        if baskets.is_list(source):
            source = _arrow(list(source), facts)
        with reader.explaining():
            opened = reader.open(source, lambda file: _shape(file, facts))
            item, *names = opened.columns
            if len(names) < (facts or 1):
                raise SqlminerError(
                    f"It needs {1 + (facts or 1)} columns, the item first, "
                    f"but has {listing(opened.columns)}."
                )
            names = names[:facts]
            columns = [Alias(Column(name), f"fact{at}") for at, name in enumerate(names, 1)]
            table = reader.db.table(
                "sources/project",
                "listed",
                source=opened.table,
                columns=(
                    Alias(
                        fragment(
                            "sources/item_text",
                            item=Column(item),
                            fold_case=reader.options.fold_case,
                        ),
                        "item_text",
                    ),
                    *columns,
                ),
            )
    except SqlminerError as error:
        raise SqlminerError(f"{flag(option)}: {error}") from error
    # An empty column has whatever type its source fell back on.
    cells = (
        reader.db.row("sources/filled_cells", source=table, column=Column(c.name)).cells
        for c in columns
    )
    types = [opened.columns[name] if n else '"NULL"' for name, n in zip(names, cells, strict=True)]
    return Listing(table, names, types, opened.separator or "")


def _shape(file: text.TextFile, facts: int | None) -> text.Shape:
    shape = text.find_shape(file, None, ())
    # A weight, a support or a date where a name should be: the file has no header.
    if facts and shape.names[1:] and shape.names[1].lstrip("-+.,")[:1].isdigit():
        names = tuple(f"column{at}" for at in range(1, len(shape.names) + 1))
        return text.Shape(shape.separator, shape.skip - 1, names)
    return shape


def _arrow(rows: list[object], facts: int | None) -> object:
    import pyarrow as pa

    try:
        width = max((len(row) for row in rows), default=1 + (facts or 1))  # type: ignore[arg-type]
        padded = [[*row, *[None] * width] for row in rows]  # type: ignore[misc]
        names = ["item", *(f"level{at}" for at in range(1, width))]
        return pa.table({name: [row[at] for row in padded] for at, name in enumerate(names)})
    except (TypeError, pa.ArrowException) as error:
        raise SqlminerError(f"Give rows whose columns each have one type: {error}") from error

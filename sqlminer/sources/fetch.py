"""Copies the columns that a run needs from PostgreSQL or SQLite, once, in their right types."""

from collections.abc import Callable
from types import SimpleNamespace as Row

from sqlminer.db.base import Database
from sqlminer.db.foreign import FOREIGN, Foreign
from sqlminer.db.render import table_named
from sqlminer.db.steps import ANY, Rows, Topic
from sqlminer.db.values import Alias, Column, Table, Verbatim, parenthesised
from sqlminer.errors import SqlminerError
from sqlminer.sources import locate

CELLS = Topic("cells")
_TIMES = ("date", "timestamp without time zone", "timestamp with time zone")
_AS_THEY_ARE = (
    "smallint",
    "integer",
    "bigint",
    "real",
    "double precision",
    "boolean",
    "text",
    "character varying",
    "time without time zone",
    "interval",
)
#: Enough rows to suggest the columns by.
_SAMPLE = 200


def fetch(
    db: Database, foreign: Foreign, source: str, choose: Callable[[list[str]], list[str] | None]
) -> Rows:
    """`choose` picks from the source's columns. If it cannot, a few rows of them all come."""
    rows, names = _locate(foreign, source)
    most, chosen = (None, picked) if (picked := choose(names)) else (_SAMPLE, names)
    columns = [Column(name) for name in chosen]
    if foreign.where.kind == "postgresql":
        asked = tuple(
            Alias(FOREIGN.type_of(column=column), f"c{at}") for at, column in enumerate(columns)
        )
        [found] = foreign.rows(FOREIGN.types(source=rows, columns=asked, chosen=tuple(columns)))
        types = list(vars(found).values())
    else:
        types = ["sqlite"] * len(columns)
    cells = tuple(
        Alias(_remote(column, type), column.name)
        for column, type in zip(columns, types, strict=True)
    )
    with foreign.stream(FOREIGN.select(source=rows, columns=cells, most=most)) as batches:
        copy = db.table(ANY.everything(source=(stream := db.register(batches))))
    db.drop(stream)
    typed = [_local(db, copy, column, type) for column, type in zip(columns, types, strict=True)]
    if typed == columns:
        return copy
    table = db.table(ANY.project(source=copy, columns=tuple(map(Alias, typed, chosen))))
    db.drop(copy)
    return table


def _locate(foreign: Foreign, source: str) -> tuple[object, list[str]]:
    """A name is read as the database itself would read it, or else as it is spelt."""
    if locate.QUERY.match(source):
        spellings: list[object] = [parenthesised(source.rstrip().removesuffix(";"))]
    else:
        spellings = [Verbatim(source)] if table_named(source, "postgres") else []
        spellings += dict.fromkeys([Table(tuple(source.split(".", 1))), Table((source,))])
    failures = []
    for rows in spellings:
        try:
            names = foreign.names(FOREIGN.no_rows(source=rows))
        except SqlminerError as error:
            failures.append(error)
            foreign.start_again(writing=False)
        else:
            return rows, names
    raise failures[0]


def _remote(column: Column, type: str) -> object:
    if type == "sqlite":
        return FOREIGN.sqlite_text(column=column)
    if type in _TIMES:
        return FOREIGN.finite(column=column)
    if type.removesuffix("[]") in _AS_THEY_ARE:
        return column
    value = FOREIGN.cast(column=column, type=Verbatim("numeric")) if type == "money" else column
    return FOREIGN.cast(column=value, type=Verbatim("text[]" if type.endswith("[]") else "text"))


def _local(db: Database, copy: Table, column: Column, type: str) -> object:
    value: object = CELLS.unlettered(column=column) if type == "sqlite" else column
    if type == "uuid":
        return FOREIGN.cast(column=value, type=Verbatim("UUID"))
    if type in _TIMES and db.row(CELLS.extremes(source=copy, column=column)).found:
        return CELLS.infinite(column=column)
    if type not in ("numeric", "money", "sqlite") or (
        type == "sqlite" and db.row(CELLS.lettered(source=copy, column=column)).has_text
    ):
        return value
    exact = _number_type(db.row(CELLS.digits(source=copy, column=value)), type)
    return FOREIGN.cast(column=value, type=Verbatim(exact)) if exact else value


def _number_type(digits: Row, type: str) -> str | None:
    """None where the numbers are better left as text: they may be keys, which must keep apart."""
    if digits.is_plain and digits.whole <= 18 and not digits.fraction:
        return "BIGINT"
    if type == "sqlite":  # its text is read as a file's is, and an item 16 does not become 16.0
        return None
    if digits.is_plain and digits.whole + digits.fraction <= 38:
        return f"DECIMAL({max(18, digits.whole + digits.fraction)}, {digits.fraction})"
    return "DOUBLE" if digits.whole <= 15 else None

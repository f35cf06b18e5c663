"""Copies the columns that a run needs from PostgreSQL or SQLite, once, in their right types."""

from collections.abc import Callable
from types import SimpleNamespace as Row

from sqlminer.db import postgres, sqlite
from sqlminer.db.base import Database
from sqlminer.db.foreign import FOREIGN, Foreign, Transaction
from sqlminer.db.render import table_named
from sqlminer.db.steps import ANY, Rows, Topic
from sqlminer.db.values import Alias, Column, Table, Verbatim, parenthesised
from sqlminer.errors import SqlminerError
from sqlminer.options import SPECS, Options
from sqlminer.sources import locate, names
from sqlminer.sources.advice import Unclear
from sqlminer.sources.as_is import guesswork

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
    db: Database,
    foreign: Foreign,
    source: str,
    choose: Callable[[list[str]], list[str] | None],
    options: Options,
) -> Rows:
    """`choose` picks from the source's columns. If it cannot, a few rows of them all come."""
    connected = sqlite.connected if foreign.where.kind == "sqlite" else postgres.connected
    with connected(foreign.where) as remote:
        rows, found = _locate(remote, source)
        most, chosen = (None, picked) if (picked := choose(found)) else (_SAMPLE, found)
        counted = _counted(options, source, chosen) if picked else []
        columns = [Column(name) for name in chosen]
        types = _types(remote, rows, columns)
        cells = []
        for column, type in zip(columns, types, strict=True):
            if column.name in counted:
                _refuse_two_spellings(options, remote, rows, column, type)
            cells.append(Alias(_remote(column, type), column.name))
        with remote.stream(FOREIGN.select(source=rows, columns=tuple(cells), most=most)) as batches:
            copy = db.table(ANY.everything(source=(stream := db.register(batches))))
    db.drop(stream)
    typed = [_local(db, copy, column, type) for column, type in zip(columns, types, strict=True)]
    if typed == columns:
        return copy
    table = db.table(ANY.project(source=copy, columns=tuple(map(Alias, typed, chosen))))
    db.drop(copy)
    return table


def _counted(options: Options, source: str, columns: list[str]) -> list[str]:
    """The columns of keys, items, groups and customers, in which a second spelling changes a count."""
    named = [*names.split([*options.basket, *options.by], columns), options.item, options.customer]
    texts = {name: value for name, value in options.given().items() if isinstance(value, str)}
    tables = {name for name in texts if SPECS[name].kind == "SOURCE" and texts[name] == source}
    if "hierarchy" in tables:
        return columns
    if tables:  # a side table starts with its items
        named = [columns[0], options.item, options.across]
    elif options.layout in ("baskets", "wide"):
        others = {name.casefold() for name in names.named(options, columns)}
        named += [column for column in columns if column.casefold() not in others]
    wanted = {name.strip().casefold() for name in named if name}
    return [column for column in columns if column.casefold() in wanted]


def _locate(remote: Transaction, source: str) -> tuple[object, list[str]]:
    """A name is read as the database itself would read it, or else as it is spelt."""
    if locate.QUERY.match(source):
        spellings: list[object] = [parenthesised(source.rstrip().removesuffix(";"))]
    else:
        spellings = [Verbatim(source)] if table_named(source, "postgres") else []
        spellings += dict.fromkeys([Table(tuple(source.split(".", 1))), Table((source,))])
    failures = []
    for rows in spellings:
        try:
            columns = remote.names(FOREIGN.no_rows(source=rows))
        except SqlminerError as error:
            failures.append(error)
        else:
            return rows, columns
    raise failures[0]


def _types(remote: Transaction, rows: object, columns: list[Column]) -> list[str]:
    if remote.where.kind == "sqlite":
        return ["sqlite"] * len(columns)
    asked = tuple(Alias(FOREIGN.type_of(column=c), f"c{at}") for at, c in enumerate(columns))
    [found] = remote.rows(FOREIGN.types(source=rows, columns=asked, chosen=tuple(columns)))
    return list(vars(found).values())


def _is_loose(remote: Transaction, rows: object, column: Column, type: str) -> bool:
    """Whether the database may take two different texts in this column for one value."""
    if type == "sqlite":
        return bool(remote.rows(FOREIGN.sqlite_loose(source=rows, column=column)))
    element = type.removesuffix("[]").rpartition(".")[2]
    if element in ("text", "character varying", "character"):
        return bool(remote.rows(FOREIGN.loose(source=rows, column=column)))
    return element == "citext"


@guesswork
def _refuse_two_spellings(
    options: Options, remote: Transaction, rows: object, column: Column, type: str
) -> None:
    """DuckDB lacks the other database's collations, so it would count such spellings apart."""
    if not _is_loose(remote, rows, column, type):
        return
    bytewise = Verbatim("BINARY" if type == "sqlite" else '"C"')
    found = remote.rows(
        FOREIGN.two_spellings(
            source=rows, column=column, listed=type.endswith("[]"), bytewise=bytewise
        )
    )
    if found:
        raise Unclear(
            f"{remote.where.name} takes {found[0].one!r} and {found[0].other!r} in the column "
            f"{column.name!r} for one value, and sqlminer would count two. Give a SELECT that "
            "spells them alike, as lower() does."
        )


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

"""The star schema as tables in PostgreSQL, changed in one transaction."""

import hashlib
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cache
from types import SimpleNamespace as Row

from sqlminer.analyses import VIEWS
from sqlminer.db import postgres
from sqlminer.db.base import MARK
from sqlminer.db.duck import DuckDB
from sqlminer.db.foreign import FOREIGN, Address
from sqlminer.db.postgres import PostgreSQL
from sqlminer.db.steps import ANY, Call, Topic
from sqlminer.db.values import Alias, Column, Table, Verbatim
from sqlminer.deliver.keys import Key, key_of
from sqlminer.errors import SqlminerError, listing, log

CELLS = Topic("cells")
# By DuckDB's type: PostgreSQL's, and the one that the driver sends as that.
_TYPES = {
    **dict.fromkeys(
        ("TINYINT", "SMALLINT", "UTINYINT", "USMALLINT", "INTEGER"), ("integer", "INTEGER")
    ),
    **dict.fromkeys(("UINTEGER", "BIGINT"), ("bigint", "BIGINT")),
    **dict.fromkeys(("FLOAT", "DOUBLE"), ("double precision", "DOUBLE")),
    **dict.fromkeys(("UBIGINT", "HUGEINT"), ("numeric", "DECIMAL(38, 0)")),
    **dict.fromkeys(
        ("TIMESTAMP", "TIMESTAMP_S", "TIMESTAMP_MS", "TIMESTAMP_NS"),
        ("timestamp without time zone", "TIMESTAMP"),
    ),
    "TIMESTAMP WITH TIME ZONE": ("timestamp with time zone", "TIMESTAMPTZ"),
    "BOOLEAN": ("boolean", "BOOLEAN"),
    "DATE": ("date", "DATE"),
}
_TIMES = ("date", "timestamp without time zone", "timestamp with time zone")
# Ids are no words, and bytes compare several times faster.
_BYTEWISE = ' COLLATE "C"'
#: The seconds to wait for readers, where columns must change.
_PATIENCE = 30
_FROM_THE_DATA = "As in the source or the catalog."
#: By name: PostgreSQL's type, and the value to send.
_Columns = dict[str, tuple[str, object]]
#: PostgreSQL cuts a longer name.
_NAME_BYTES = 63
_SYSTEM_COLUMNS = ("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid")


@dataclass(frozen=True)
class _Place:
    """An emptied or missing table: its columns' types, and its key now and for the new rows."""

    types: dict[str, str]
    present_key: Key
    key: Key


def write(
    db: DuckDB, tables: Mapping[str, Call], stale: Collection[str], to: Address, schema: str
) -> None:
    """Our tables of the `stale` names are emptied, since views may depend on them."""
    columns = {
        name: {_fitted(c): _typed(Column(c), type) for c, type in db.columns(rows).items()}
        for name, rows in tables.items()
    }

    @cache
    def stored(name: str) -> Table:
        """A view may take seconds, and is read both to check its key and to send it."""
        return db.table(tables[name])

    @cache
    def key_for(name: str, present: Key) -> Key:
        return key_of(db, stored(name), columns[name], present)

    with postgres.connected(to, writing=True) as server:
        deadline = time.monotonic() + _PATIENCE
        while (places := _emptied(server, schema, columns, stale, key_for)) is None:
            if time.monotonic() > deadline:
                raise SqlminerError(
                    "This model has other columns or keys than the last export, whose tables another "
                    "session is still reading. Export again when it is done."
                )
            time.sleep(0.1)
        for name in tables:
            log.info("Exporting %s", name)
            _shape(server, Table((schema, name)), columns[name], places[name].types)
            _fill(db, server, Table((schema, name)), stored(name), columns[name], places[name])


def _emptied(
    server: PostgreSQL,
    schema: str,
    wanted: Mapping[str, _Columns],
    stale: Collection[str],
    key_for: Callable[[str, Key], Key],
) -> dict[str, _Place] | None:
    """Empties our tables, and describes the wanted ones; or None, if readers are in the way."""
    server.rows(FOREIGN.take_turns(schema=schema))
    if not server.rows(FOREIGN.has_schema(schema=schema)):
        server.run(FOREIGN.create_schema(name=Table((schema,))))
    existing, ours = _existing(server, schema)
    if taken := sorted(wanted.keys() & existing.keys() - ours):
        raise SqlminerError(
            f"Schema {schema!r} has {listing(taken)}, which sqlminer did not make and will not replace."
        )
    emptied = {name: existing[name] for name in sorted(ours & {*wanted, *stale})}
    _refuse_to_lose(server, schema, emptied)
    keys = {key.table: key for key in server.rows(FOREIGN.keys(schema=schema))}
    places, differs = {}, False
    for name, columns in wanted.items():
        types = {column.name: column.type for column in emptied.get(name, ())}
        present = tuple(keys[name].columns) if name in emptied else ()
        places[name] = _Place(types, present, key_for(name, present))
        if name in emptied:
            differs |= places[name].key != present
            differs |= any(types.get(column) != type for column, (type, _) in columns.items())
    tables = {name: Table((schema, name)) for name in emptied}
    unidentified = [name for name in emptied if not (keys[name].name or keys[name].has_identity)]
    if (differs or unidentified) and not server.locked(tuple(tables.values())):
        return None
    server.run(*(FOREIGN.identify_by_row(name=tables[name]) for name in unidentified))
    server.run(*(FOREIGN.empty(name=table) for table in tables.values()))
    for name, place in places.items():
        if place.present_key and place.present_key != place.key:
            server.run(
                FOREIGN.drop_key(name=tables[name], key=Column(keys[name].name)),
                *(
                    FOREIGN.allow_null(name=tables[name], column=Column(c))
                    for c in place.present_key
                ),
            )
    return places


def written_in(to: Address, schema: str) -> list[str]:
    with postgres.connected(to) as server:
        return sorted(_existing(server, schema)[1])


def _existing(server: PostgreSQL, schema: str) -> tuple[dict[str, list[Row]], set[str]]:
    """The columns of each object in the schema, and which of the objects are our tables."""
    existing: dict[str, list[Row]] = defaultdict(list)
    for column in server.rows(FOREIGN.existing(schema=schema)):
        existing[column.table].append(column)
    return existing, {
        name
        for name, [first, *_] in existing.items()
        if first.is_table and first.comment.endswith(MARK)
    }


def _refuse_to_lose(server: PostgreSQL, schema: str, emptied: Mapping[str, list[Row]]) -> None:
    for key in server.rows(FOREIGN.cascading(schema=schema)):
        if key.target in emptied and not (key.is_inside and key.table in emptied):
            raise SqlminerError(
                f"An export replaces the rows of {schema}.{key.target}, and the foreign key "
                f"{key.name!r} would carry that into {key.table!r}. Drop the key; rule ids stay the same."
            )
    for name, columns in emptied.items():
        for column in columns:
            is_ours = column.name in _comments(name) or column.about == _FROM_THE_DATA
            filled = FOREIGN.filled(name=Table((schema, name)), column=Column(column.name))
            if not (is_ours or column.is_generated) and server.rows(filled):
                raise SqlminerError(
                    f"An export replaces the rows of {schema}.{name}, and would empty your column "
                    f"{column.name!r}. Move it to a table of your own."
                )


def _shape(server: PostgreSQL, table: Table, columns: _Columns, there: dict[str, str]) -> None:
    if not there:
        server.run(FOREIGN.create_table(name=table))
    for column, (type, _) in columns.items():
        if there.get(column) != type:
            step = FOREIGN.change_type if column in there else FOREIGN.add_column
            declared = type + _BYTEWISE * (column in ("rule_id", "itemset_id"))
            server.run(step(name=table, column=Column(column), type=Verbatim(declared)))


def _fill(
    db: DuckDB, server: PostgreSQL, table: Table, rows: Table, columns: _Columns, place: _Place
) -> None:
    schema, name = table.parts
    key = tuple(map(Column, place.key))
    sent = ANY.project(
        source=rows, columns=tuple(Alias(value, n) for n, (_, value) in columns.items())
    )
    if key:  # so that the index is written in turn
        sent = ANY.in_order(source=sent, columns=key)
    server.append(schema, name, db.stream(sent, 100_000))
    if key and place.key != place.present_key:
        server.run(FOREIGN.add_key(name=table, columns=key))
    elif not key and (place.present_key or not place.types):
        server.run(FOREIGN.identify_by_row(name=table))
    times = (Column(c) for c, (type, _) in columns.items() if type in _TIMES)
    server.run(*(FOREIGN.restore_infinite(name=table, column=column) for column in times))
    texts = _comments(name)
    server.run(
        FOREIGN.comment(kind=Verbatim("TABLE"), name=table, text=f"{texts['']} {MARK}"),
        *(
            FOREIGN.comment(
                kind=Verbatim("COLUMN"),
                name=Table((*table.parts, c)),
                text=texts.get(c, _FROM_THE_DATA),
            )
            for c in columns
        ),
        FOREIGN.analyze(name=table),
    )


def _comments(table: str) -> dict[str, str]:
    if table == "item_groups":
        return _comments("items") | {"": "One row per group and item."}
    return VIEWS[table].comments | {"run_id": "The run that the row is from."}


def _fitted(name: str) -> str:
    """A long name is cut, and ends in a digest that keeps it distinct and the same in every export."""
    if name in _SYSTEM_COLUMNS:
        return name + "_"
    if len(whole := name.encode()) <= _NAME_BYTES:
        return name
    ending = "_" + hashlib.sha256(whole).hexdigest()[:8]
    return whole[: _NAME_BYTES - len(ending)].decode(errors="ignore") + ending


def _typed(column: Column, type: str) -> tuple[str, object]:
    if type == "UUID":
        return "uuid", CELLS.uuid_bytes(column=column)
    theirs, sent = (
        ("numeric", type) if type.startswith("DECIMAL") else _TYPES.get(type, ("text", "VARCHAR"))
    )
    value = FOREIGN.cast(column=column, type=Verbatim(sent))
    return theirs, CELLS.finite(column=value) if theirs in _TIMES else value

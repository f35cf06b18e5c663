"""The star schema as tables in PostgreSQL, changed in one transaction."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from types import SimpleNamespace as Row

from sqlminer.db import foreign
from sqlminer.db.base import MARK
from sqlminer.db.duck import DuckDB
from sqlminer.db.foreign import FOREIGN, Address, Foreign
from sqlminer.db.steps import ANY, Call, Topic
from sqlminer.db.values import Alias, Column, Table, Verbatim
from sqlminer.errors import SqlminerError, listing, log
from sqlminer.store.stored import comments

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
# Ids are no words, and bytes compare several times faster.
_BYTEWISE = ' COLLATE "C"'
_KEYS = {
    "run": ["run_id"],
    "groups": ["group_id"],
    "items": ["item_id"],
    "item_groups": ["group_id", "item_id"],
    "rule_items": ["rule_id", "item_id"],
    "rule_periods": ["rule_id", "period"],
}


def write(
    db: DuckDB, tables: Mapping[str, Call], stale: Collection[str], to: Address, schema: str
) -> None:
    """Our tables of the `stale` names are emptied, since views may depend on them."""
    with foreign.connected(to, writing=True) as server:
        server.rows(FOREIGN.take_turns(schema=schema))
        if not server.rows(FOREIGN.has_schema(schema=schema)):
            server.run(FOREIGN.create_schema(name=Table((schema,))))
        existing: dict[str, list[Row]] = defaultdict(list)
        for column in server.rows(FOREIGN.existing(schema=schema)):
            existing[column.table].append(column)
        ours = {
            name
            for name, [first, *_] in existing.items()
            if first.is_table and first.comment.endswith(MARK)
        }
        if taken := sorted(tables.keys() & existing.keys() - ours):
            raise SqlminerError(
                f"Schema {schema!r} has {listing(taken)}, which sqlminer did not make and will not replace."
            )
        server.run(
            *(
                FOREIGN.empty(name=Table((schema, name)))
                for name in sorted(ours & {*tables, *stale})
            )
        )
        for name, rows in tables.items():
            log.info("Exporting %s", name)
            _fill(
                db,
                server,
                Table((schema, name)),
                rows,
                {column.name: column.type for column in existing.get(name, ())},
            )


def _fill(db: DuckDB, server: Foreign, table: Table, rows: Call, there: dict[str, str]) -> None:
    (schema, name), columns = (
        table.parts,
        {n: _typed(Column(n), type) for n, type in db.columns(rows).items()},
    )
    if not there:
        server.run(FOREIGN.create_table(name=table))
    for column, (type, _) in columns.items():
        if there.get(column) != type:
            step = FOREIGN.change_type if column in there else FOREIGN.add_column
            declared = type + _BYTEWISE * (column in ("rule_id", "itemset_id"))
            server.run(step(name=table, column=Column(column), type=Verbatim(declared)))
    key = tuple(
        map(Column, _KEYS.get(name) or [n for n in ("rule_id", "itemset_id") if n in columns])
    )
    sent = ANY.project(
        source=rows, columns=tuple(Alias(value, n) for n, (_, value) in columns.items())
    )
    sent = (
        ANY.in_order(source=sent, columns=key) if key else sent
    )  # so the index is written in turn
    server.append(schema, name, db.stream(sent, 100_000))
    if key and not there:
        server.run(FOREIGN.add_key(name=table, columns=key))
    about = comments()["objects"].get(name, "One row per group and item.")
    texts = (
        comments()["columns"]
        | comments().get(name, {})
        | {"run_id": "The run that the row is from."}
    )
    server.run(
        FOREIGN.comment(kind=Verbatim("TABLE"), name=table, text=f"{about} {MARK}"),
        *(
            FOREIGN.comment(kind=Verbatim("COLUMN"), name=Table((*table.parts, c)), text=texts[c])
            for c in columns
            if c in texts
        ),
        FOREIGN.analyze(name=table),
    )


def _typed(column: Column, type: str) -> tuple[str, object]:
    if type == "UUID":
        return "uuid", CELLS.uuid_bytes(column=column)
    theirs, sent = (
        ("numeric", type) if type.startswith("DECIMAL") else _TYPES.get(type, ("text", "VARCHAR"))
    )
    return theirs, FOREIGN.cast(column=column, type=Verbatim(sent))

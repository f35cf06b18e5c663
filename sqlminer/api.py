"""The functions that Python callers, and the command line, start from."""

import json
import os
import tempfile
from pathlib import Path
from typing import Any

from sqlminer.db import connections
from sqlminer.db.connections import File
from sqlminer.db.duck import Connection, DuckDB
from sqlminer.errors import SqlminerError, log
from sqlminer.mining import counting, measures, prepare, search
from sqlminer.model import Model
from sqlminer.options import Options
from sqlminer.publish import schema
from sqlminer.sources import facts, lines, locate
from sqlminer.sources.reader import Reader


def mine(
    source: object,
    *,
    con: Connection | None = None,
    db: File | None = None,
    out: File | None = None,
    into: str = "mining",
    **options: Any,
) -> Model:
    """Mine `source` and store the model in the schema `into`.

    source: a file or glob, table, view, SELECT, relation, frame or list of baskets.
    con, db: the connection or the DuckDB file that holds the source and receives the model.
    out: another DuckDB file to receive the model. With none of the three, it is kept in memory.
    options: those of `sqlminer mine --help`, with `min_support=` for `--min-support`.
    """
    parsed = Options.parse(options)
    _check_place(con, into)
    if db is not None and not Path(db).exists() and not locate.files_in(source):
        raise SqlminerError(f"There is no database file {db}.")
    with (
        tempfile.TemporaryDirectory(prefix="sqlminer-") as folder,
        connections.workplace(con, db, out) as database,
    ):
        database.check_writable()
        database.refuse_to_replace(into, schema.object_names())
        with database.mining(parsed.memory_limit, parsed.threads):
            database.show_sql = parsed.show_sql
            _run(database, Reader(database, parsed, Path(folder)), source, into)
        database.show_sql = False
    if con is not None and out is not None:
        return Model(DuckDB(connections.connect(out)), into, owns_connection=True)
    return Model(database, into, owns_connection=con is None)


def load(con: Connection | File, schema: str = "mining") -> Model:
    """Open a stored model, through a connection or, read-only, from a DuckDB file.

    For a model in an attached database, `schema` is `database.schema`.
    """
    if isinstance(con, str | os.PathLike):
        return Model(DuckDB(connections.connect(con, read_only=True)), schema, owns_connection=True)
    _check_place(con, schema)
    return Model(DuckDB(con), schema, owns_connection=False)


def _run(db: DuckDB, reader: Reader, source: object, into: str) -> None:
    options = reader.options
    measure = measures.choose(options)
    measures.bind(db, measure, options)
    log.info("Reading the source")
    facts.read_facts(reader)
    with reader.explaining():
        lines.read_lines(reader, source)
    prepare.prepare(db, options)
    engine = search.search(db, measure, options)
    db.bind(max_consequent=options.max_consequent)
    if not measure.closed:
        counting.count_sides(db, measure)
    if options.negative:
        counting.count_negatives(db, options)
    schema.publish(
        db,
        into,
        options,
        source_text=_described(source),
        options=json.dumps(options.given(), default=_described),
        engine=engine.name,
        engine_reason=engine.reason,
    )


def _check_place(con: object, schema: object) -> None:
    if con is not None and not isinstance(con, Connection):
        raise SqlminerError(f"con must be a DuckDB connection, not a {type(con).__name__}.")
    if not isinstance(schema, str) or not schema.strip():
        raise SqlminerError(f"A model's schema needs a name, not {schema!r}.")


def _described(source: object) -> str:
    named = isinstance(source, str | os.PathLike)
    return str(source) if named else f"<{type(source).__name__}>"

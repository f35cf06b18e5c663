"""The functions that Python callers, and the command line, start from."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

from sqlminer import on_spark, pipeline
from sqlminer.db import connections, spark
from sqlminer.db.connections import File
from sqlminer.db.duck import Connection, DuckDB, Relation
from sqlminer.errors import SqlminerError, listing, log
from sqlminer.model import Model
from sqlminer.options import WEBLOG_OPTIONS, Options
from sqlminer.publish.writer import object_names
from sqlminer.recommend import evaluate as evaluation
from sqlminer.sources import locate, weblog
from sqlminer.sources.reader import reading
from sqlminer.specs import whole_number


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
        With a SparkSession for `con`, the model's views are DataFrames.
    out: another DuckDB file to receive the model. With none of the three, it is kept in memory.
    options: those of `sqlminer mine --help`, with `min_support=` for `--min-support`.
    """
    if spark.is_session(con):
        if db is not None or out is not None:
            raise SqlminerError(
                "--db and --out cannot be used with Spark, which has its own catalog."
            )
        return cast(Model, on_spark.mine(con, source, Options.parse(options), into))
    return _mine(source, con, db, out, into, Options.parse(options), compare=False)


def refresh(
    con: Connection | File, schema: str = "mining", *, source_db: File | None = None
) -> Model:
    """Repeat a stored run with its stored options. The view `rule_changes` says what changed.

    source_db: where the source's tables are now, if they are in another file and it has moved.
    """
    if spark.is_session(con):
        raise SqlminerError("refresh cannot be used with Spark. Mine again instead.")
    with load(con, schema, read_only=False) as model:
        [(source, stored_db)] = model.run.project("source, source_db").fetchall()
        options, schema = model.settings, model.schema
    for given in (source, *options.given().values()):
        if isinstance(given, str) and re.fullmatch(r"<[\w ]+>", given):
            raise SqlminerError(
                f"This model was mined from a {given[1:-1]}, which cannot be read again."
            )
    source_db = source_db or stored_db
    log.warning(f"Refreshing from {source}{f' in {source_db}' if source_db else ''}")
    if isinstance(con, str | os.PathLike):
        db, out = (source_db, con) if source_db else (con, None)
        return _mine(source, None, db, out, schema, options, compare=True)
    if source_db:
        raise SqlminerError(
            f"This model's source is in {source_db}. Give refresh the model's file."
        )
    return _mine(source, con, None, None, schema, options, compare=True)


def _mine(
    source: object,
    con: Connection | None,
    db: File | None,
    out: File | None,
    into: str,
    parsed: Options,
    compare: bool,
) -> Model:
    _check_name(into)
    with _working(source, con, db, out, parsed) as database:
        database.check_writable()
        database.refuse_to_replace(into, object_names())
        if compare:
            Model(database, into, owns_connection=False).keep_rules()
        database.bind(source_db=database.source_file())
        pipeline.read(database, source, parsed)
        pipeline.finish(database, source, parsed, into)
    if con is not None and out is not None:
        return Model(DuckDB(connections.connect(out)), into, owns_connection=True)
    return Model(database, into, owns_connection=con is None)


def load(con: Connection | File, schema: str = "mining", *, read_only: bool = True) -> Model:
    """Open a stored model, through a connection or from a DuckDB file.

    For a model in an attached database, `schema` is `database.schema`.
    """
    _check_name(schema)
    if spark.is_session(con):
        return cast(Model, on_spark.SparkModel(con, schema))
    if isinstance(con, str | os.PathLike):
        opened = connections.connect(con, read_only=read_only, create=False)
        return Model(DuckDB(opened), schema, owns_connection=True)
    return Model(DuckDB(connections.checked(con)), schema, owns_connection=False)


def sessions(
    source: File,
    *,
    con: Connection | None = None,
    db: File | None = None,
    table: str = "visits",
    **options: Any,
) -> Relation:
    """Clean web server logs into the table `table`: a row per page view (visit, page, time)."""
    for name in options.keys() - WEBLOG_OPTIONS:
        raise SqlminerError(f"sessions has no option {name!r}. It has {listing(WEBLOG_OPTIONS)}.")
    parsed = Options.parse(options | {"layout": "weblog"})
    _check_name(table)
    with _working(source, con, db, None, parsed) as database, reading(database, parsed) as reader:
        database.check_writable()
        database.refuse_to_replace("main", {table.lower()})
        weblog.read_visits(reader, source)
        stored = weblog.store_visits(database, table)
        tally = database.rows("sources/everything", source=database.names["tally"])
    fates = ", ".join(sorted(f"{row.reason} {row.row_count:,}" for row in tally))
    if con is None:
        connections.keep(database.con)
    log.warning(f"Read {sum(row.row_count for row in tally):,} lines: {fates or 'none'}.")
    return database.relation("sources/everything", source=stored)


def evaluate(
    source: object,
    *,
    con: Connection | None = None,
    db: File | None = None,
    k: int = 5,
    holdout: int = 5,
    alphas: Sequence[float] = (0, 0.2, 0.5, 0.8, 1),
    **options: Any,
) -> Relation:
    """Hold out one basket in `holdout`, mine the rest, and score the top `k` of each ranking."""
    parsed = Options.parse(options)
    k, holdout = whole_number("k", k, 1), whole_number("holdout", holdout, 2)
    alphas = [Options.parse({"alpha": alpha}).alpha for alpha in alphas]
    with _working(source, con, db, None, parsed, read_only=True) as database:
        rows = evaluation.evaluate(database, source, parsed, k, holdout, alphas)
    if con is None:
        connections.keep(database.con)
    return rows


@contextmanager
def _working(
    source: object,
    con: Connection | None,
    db: File | None,
    out: File | None,
    options: Options,
    read_only: bool = False,
) -> Iterator[DuckDB]:
    if db is not None and not Path(db).exists() and not locate.files_in(source):
        raise SqlminerError(f"There is no database file {db}.")
    with (
        connections.workplace(con, db, out, read_only) as database,
        database.mining(options.memory_limit, options.threads),
    ):
        database.show_sql = options.show_sql
        yield database
        database.show_sql = False


def _check_name(name: object) -> None:
    if not isinstance(name, str) or not name.strip():
        raise SqlminerError(f"A schema or table needs a name, not {name!r}.")
    if name.lower() in ("temp", "system", "information_schema", "pg_catalog"):
        raise SqlminerError(f"DuckDB keeps the name {name!r} for itself. Choose another.")

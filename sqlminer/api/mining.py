"""The functions that make and open a model, for Python callers and the command line."""

import inspect
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from typing import Any, ParamSpec, cast

from sqlminer import analyses, pipeline
from sqlminer.analyses import changes, description
from sqlminer.api.model import Model, SparkModel, UnstoredModel
from sqlminer.db import cluster, connections, folders, foreign, secrets, user_sql
from sqlminer.db.cluster import Cluster
from sqlminer.db.connections import File
from sqlminer.db.duck import Connection, DuckDB
from sqlminer.db.limits import Limits
from sqlminer.db.paths import current_folder, expanded
from sqlminer.db.spark import Spark, is_session
from sqlminer.db.steps import ANY
from sqlminer.db.values import parenthesised
from sqlminer.errors import SqlminerError, log
from sqlminer.options import SPECS, Options
from sqlminer.records import Shape
from sqlminer.signals import unwinding_on_sigterm
from sqlminer.sources import advice, locate

P = ParamSpec("P")


@dataclass(frozen=True, kw_only=True)
class _MineArguments(Options):
    source: object = field(kw_only=False)
    #: A DuckDB connection or a SparkSession.
    con: Any = None
    db: File | None = None
    out: File | None = None
    source_db: File | None = None
    into: str = "mining"


def _takes(arguments: Callable[P, object]) -> Callable[[Callable[..., Model]], Callable[P, Model]]:
    """Shows a function's options to editors and type checkers."""

    def describe(function: Any) -> Any:
        function.__signature__ = inspect.signature(arguments).replace(return_annotation=Model)
        return function

    return describe


@_takes(_MineArguments)
def mine(
    source: object,
    *,
    con: Connection | None = None,
    db: File | None = None,
    out: File | None = None,
    source_db: File | None = None,
    into: str = "mining",
    **options: Any,
) -> Model:
    """Mine `source` and store the model in the schema `into`.

    source: a file or glob, table, view, SELECT, relation, frame or list of baskets.
    con, db: the connection or the DuckDB file that holds the source and receives the model.
        With a SparkSession for `con`, and no `out`, the model's views are DataFrames.
    out: another DuckDB file to receive the model. With none of the three, it is kept in memory.
    source_db: a postgresql:// URL, or a SQLite or DuckDB file, that holds the source; only read.
    options: those of `sqlminer mine --help-all`, with `min_support=` for `--min-support`.
    """
    db, out, source_db = expanded(db), expanded(out), expanded(source_db)
    if is_session(con):
        model = mine_in_spark(source, con, db, out, source_db, into, Options.parse(options))
        if out is not None:
            return model
        model.close()
        return cast(Model, SparkModel(Spark(con), into))
    try:
        return _mine(source, con, db, out, source_db, into, Options.parse(options))
    except connections.NotDuckDB as wrong:
        if db is None or source_db is not None or wrong.file != connections.local(db):
            raise
        model_file = out or wrong.file.with_suffix(".model.duckdb")
        place = {"source_db": db, "out": model_file}
        raise SqlminerError(
            f"{wrong}\nThis may fit: {advice.command('mine', source, place, Options.parse(options).given())}"
        ) from None


def mine_in_spark(
    source: object,
    session: object,
    db: File | None,
    out: File | None,
    source_db: File | None,
    into: str,
    options: Options,
) -> Model:
    """The model in `out`; or else, as it is in Spark's catalog, a copy in memory."""
    if db is not None or source_db is not None:
        raise SqlminerError(
            "--db and --source-db cannot be used with Spark, which has the source in its own catalog."
        )
    return _mine(source, None, None, expanded(out), None, into, options, session=session)


def mine_unstored(source: str, source_db: File | None, options: Options, rules_only: bool) -> Model:
    """If only its rules will be read, findings are looked for only where they add to those."""
    shape = Shape.of(options)
    if rules_only and not (shape.is_open or options.bundles or options.substitutes):
        shape = replace(shape, has_findings=False)
    with working(source, None, None, None, options, source_db=expanded(source_db)) as db:
        publishing = db.unpublished("main")
        model = pipeline.run(db, source, options, publishing, db.source_home(), shape=shape)
    return UnstoredModel(db, model, Limits(options.memory_limit, options.threads))


def refresh(
    con: Connection | File,
    schema: str = "mining",
    *,
    source_db: File | None = None,
    spark: object = None,
    export_to: File | None = None,
    memory_limit: str | None = None,
    threads: int | None = None,
) -> Model:
    """Repeat a stored run with its stored options. The view `rule_changes` says what changed.

    source_db: where the source's tables are now, if in another database and that has moved.
    spark: the SparkSession that has the source, for a model that was mined there with `out`.
    export_to: a postgresql:// URL, or a folder, to export to afterwards, as it was before.
    memory_limit, threads: in place of the stored ones.
    """
    if is_session(con):
        raise SqlminerError(
            "A model in Spark's catalog cannot be refreshed. Mine again; or store it with out=, "
            "and refresh that file with spark=."
        )
    con, source_db = expanded(con), expanded(source_db)
    with load(con, schema, read_only=False) as model:
        [(source, stored_db)] = model.run.project("source, source_db").fetchall()
        options = model.settings
    _check_spark(spark, stored_db, source_db)
    limits = Options.parse({"memory_limit": memory_limit, "threads": threads}).given()
    options, source_db = replace(options, **limits), source_db or stored_db
    for given in (source, *options.given().values()):
        if isinstance(given, str) and re.fullmatch(r"<[\w ]+>", given):
            raise SqlminerError(
                f"This model was mined from a {given[1:-1]}, which cannot be read again."
            )
        if isinstance(given, str) and user_sql.lost_a_secret(given):
            raise SqlminerError(
                f"This run cannot be repeated, since its password or token was not stored: {secrets.masked(given)}\n"
                "Keep that out of the query, with DuckDB's CREATE SECRET, and mine again."
            )
    elsewhere = source_db and foreign.address(source_db)
    log.warning(
        f"Refreshing from {secrets.masked(source)}{f' in {elsewhere.name if elsewhere else source_db}' if source_db else ''}"
    )
    file, live = (con, None) if isinstance(con, str | os.PathLike) else (None, con)
    source_db = None if spark else source_db
    model = _mine(source, live, file, None, source_db, schema, options, True, spark)
    if export_to is not None:
        try:
            model.export_again(export_to)
        except SqlminerError as error:
            model.close()
            raise SqlminerError(f"The model is refreshed, but not exported. {error}") from error
    return model


def _mine(
    source: object,
    con: Connection | None,
    db: File | None,
    out: File | None,
    source_db: File | None,
    into: str,
    options: Options,
    refreshing: bool = False,
    session: object = None,
) -> Model:
    check_name(into)
    with working(source, con, db, out, options, source_db=source_db) as database:
        target, schema = database.catalog, database.enter(into)
        if out is not None and database.catalog != target:
            raise SqlminerError(f"The model can go to {out} or to {into!r}, not to both.")
        database.check_writable()
        database.refuse_to_replace(schema, analyses.NAMES)
        previous = None
        if refreshing:
            stored = analyses.open_model(database, schema)
            _check_folder(database, description.folder(stored), str(source), options)
            previous = changes.keep(stored)
        in_catalog = con is None and db is None and out is None
        with (
            _on_spark(session, database, schema, options, in_catalog)
            if session
            else nullcontext(database) as runner
        ):
            publishing = runner.publishing(schema, analyses.NAMES)
            pipeline.run(runner, source, options, publishing, runner.source_home(), previous)
    if con is not None and out is not None:
        database = DuckDB(connections.connect(out))
    limits = Limits(options.memory_limit, options.threads)
    return Model(database, schema, con is None or out is not None, limits)


def _check_folder(db: DuckDB, folder: str | None, source: str, options: Options) -> None:
    """Refuse a refresh that might read other files than the run did."""
    if folder in (None, current_folder()):
        return
    texts = [(SPECS[n].kind, text) for n, text in options.given().items() if isinstance(text, str)]
    queries = [
        db.render(ANY.value(value=parenthesised(text))) for kind, text in texts if kind == "SQL"
    ]
    for name in () if db.foreign else (source, *(text for kind, text in texts if kind == "SOURCE")):
        if not locate.files_in(name):
            queries.append(name if locate.QUERY.match(name) else folders.query_of(name))
    if folders.depends_on_folder(db, queries):
        raise SqlminerError(
            f"This model was mined in the folder {folder}, and a query or view of its source may "
            "name a file relative to that. Refresh from there; or give the file's full path, and mine again."
        )


@contextmanager
def _on_spark(
    session: object, driver: DuckDB, schema: str, options: Options, in_catalog: bool
) -> Iterator[Cluster]:
    options.refuse_for("Spark")
    db = Cluster(session, driver, in_catalog)
    if in_catalog:
        if not re.fullmatch(r"\w+", schema, re.ASCII):
            raise SqlminerError(
                f"In Spark, a schema's name is letters, digits and _, not {schema!r}."
            )
        db.refuse_to_replace(schema, analyses.NAMES)
    with db.mining(schema if in_catalog else "sqlminer", uses_time=bool(options.time)):
        yield db


def _check_spark(session: object, stored_db: str | None, source_db: File | None) -> None:
    """A refresh must read the source where the run did."""
    if stored_db == cluster.SOURCE and (not is_session(session) or source_db):
        raise SqlminerError(
            "This model was mined in Spark. To refresh it, give --spark URL, or a SparkSession as "
            "spark=, and no --source-db."
        )
    if stored_db != cluster.SOURCE and session is not None:
        raise SqlminerError("This model was not mined in Spark. Refresh it without --spark.")


def load(con: Connection | File, schema: str = "mining", *, read_only: bool = True) -> Model:
    """Open a stored model, through a connection or from a DuckDB file.

    For a model in an attached database, `schema` is `database.schema`.
    """
    check_name(schema)
    if is_session(con):
        return cast(Model, SparkModel(Spark(con), schema))
    if isinstance(con, str | os.PathLike):
        opened = connections.connect(expanded(con), read_only=read_only, create=False)
        return Model.find(DuckDB(opened), schema, True)
    return Model.find(DuckDB(connections.checked(con)), schema, False)


@contextmanager
def working(
    source: object,
    con: Connection | None,
    db: File | None,
    out: File | None,
    options: Options,
    read_only: bool = False,
    source_db: File | None = None,
) -> Iterator[DuckDB]:
    if db is not None and not (
        connections.local(db).exists() or source_db or locate.files_in(source)
    ):
        raise SqlminerError(f"There is no database file {db}.")
    with (
        unwinding_on_sigterm(),
        user_sql.keeping_secrets(source, *options.given().values()),
        connections.workplace(con, db, out, read_only, source_db) as database,
        Limits(options.memory_limit, options.threads).on(database.con),
        database.working(preserve_insertion_order="false"),
    ):
        database.show_sql = options.show_sql
        yield database
        database.show_sql = False


def check_name(name: object) -> None:
    if not isinstance(name, str) or not name.strip():
        raise SqlminerError(f"A schema or table needs a name, not {name!r}.")
    if name.lower().partition(".")[0] in ("temp", "system", "information_schema", "pg_catalog"):
        raise SqlminerError(f"DuckDB keeps the name {name!r} for itself. Choose another.")

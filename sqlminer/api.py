"""The functions that Python callers, and the command line, start from."""

import inspect
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ParamSpec, cast

from sqlminer import checking, evaluation, pipeline, store
from sqlminer.db import connections, locks, settings, spark
from sqlminer.db.connections import File
from sqlminer.db.duck import Connection, DuckDB, Relation
from sqlminer.db.steps import ANY
from sqlminer.errors import SqlminerError, listing, log
from sqlminer.model import Model, SparkModel
from sqlminer.options import LIMITS, WEBLOG_OPTIONS, Options
from sqlminer.records import Shape
from sqlminer.signals import unwinding_on_sigterm
from sqlminer.sources import locate, weblog
from sqlminer.sources.reader import reading
from sqlminer.specs import whole_number
from sqlminer.store.stored import Stored, object_names

P = ParamSpec("P")
_VISITS = {
    "": "One row per page view of a visit.",
    "visit": "The visit's number, in order of start.",
    "page": "The page.",
    "time": "When it was asked for.",
}


@dataclass(frozen=True, kw_only=True)
class _MineArguments(Options):
    source: object = field(kw_only=False)
    #: A DuckDB connection or a SparkSession.
    con: Any = None
    db: File | None = None
    out: File | None = None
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
    if not spark.is_session(con):
        return _mine(source, con, db, out, into, Options.parse(options), refreshing=False)
    if db is not None or out is not None:
        raise SqlminerError("--db and --out cannot be used with Spark, which has its own catalog.")
    return cast(Model, _mine_in_spark(source, con, into, Options.parse(options)))


def refresh(
    con: Connection | File,
    schema: str = "mining",
    *,
    source_db: File | None = None,
    memory_limit: str | None = None,
    threads: int | None = None,
) -> Model:
    """Repeat a stored run with its stored options. The view `rule_changes` says what changed.

    source_db: where the source's tables are now, if they are in another file and it has moved.
    memory_limit, threads: in place of the stored ones.
    """
    if spark.is_session(con):
        raise SqlminerError("refresh cannot be used with Spark. Mine again instead.")
    with load(con, schema, read_only=False) as model:
        [(source, stored_db)] = model.run.project("source, source_db").fetchall()
        options, here = model.settings, DuckDB(model.con).source_file()
    limits = Options.parse({"memory_limit": memory_limit, "threads": threads}).given()
    options, source_db = replace(options, **limits), source_db or stored_db
    for given in (source, *options.given().values()):
        if isinstance(given, str) and re.fullmatch(r"<[\w ]+>", given):
            raise SqlminerError(
                f"This model was mined from a {given[1:-1]}, which cannot be read again."
            )
    log.warning(f"Refreshing from {source}{f' in {source_db}' if source_db else ''}")
    if isinstance(con, str | os.PathLike):
        db, out = (source_db, con) if source_db else (con, None)
        return _mine(source, None, db, out, schema, options, refreshing=True)
    if source_db and str(source_db) != here:
        raise SqlminerError(
            f"This model's source is in {source_db}. Give refresh the model's file."
        )
    return _mine(source, con, None, None, schema, options, refreshing=True)


def _mine(
    source: object,
    con: Connection | None,
    db: File | None,
    out: File | None,
    into: str,
    options: Options,
    refreshing: bool,
) -> Model:
    _check_name(into)
    with _working(source, con, db, out, options) as database:
        target, schema = database.catalog, database.enter(into)
        if out is not None and database.catalog != target:
            raise SqlminerError(f"The model can go to {out} or to {into!r}, not to both.")
        database.check_writable()
        database.refuse_to_replace(schema, object_names())
        previous = store.keep(Stored.open(database, schema)) if refreshing else None
        elsewhere = not database.databases()[database.catalog].is_current
        pipeline.run(
            database,
            source,
            options,
            schema,
            database.source_file() if elsewhere else None,
            previous,
        )
    if con is not None and out is not None:
        database = DuckDB(connections.connect(out))
    return Model(database, schema, owns_connection=con is None or out is not None)


def _mine_in_spark(source: object, session: object, into: str, options: Options) -> SparkModel:
    options.refuse_for("Spark")
    if not re.fullmatch(r"\w+", into, re.ASCII):
        raise SqlminerError(f"In Spark, a schema's name is letters, digits and _, not {into!r}.")
    db = spark.Spark(session)
    db.show_sql = options.show_sql
    db.refuse_to_replace(into, object_names())
    with unwinding_on_sigterm(), db.mining(into, uses_time=bool(options.time)):
        pipeline.run(db, source, options, into)
    return SparkModel(spark.Spark(session), into)


def load(con: Connection | File, schema: str = "mining", *, read_only: bool = True) -> Model:
    """Open a stored model, through a connection or from a DuckDB file.

    For a model in an attached database, `schema` is `database.schema`.
    """
    _check_name(schema)
    if spark.is_session(con):
        return cast(Model, SparkModel(spark.Spark(con), schema))
    if isinstance(con, str | os.PathLike):
        return Model.find(
            DuckDB(connections.connect(con, read_only=read_only, create=False)), schema, True
        )
    return Model.find(DuckDB(connections.checked(con)), schema, False)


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
    with (
        _working(source, con, db, None, parsed) as database,
        reading(database, parsed, Shape()) as reader,
    ):
        database.check_writable()
        database.refuse_to_replace("main", {table.lower()})
        visits, tally, _ = weblog.read_visits(reader, source)
        with database.publishing("main", {table.lower()}) as publish:
            stored = publish("TABLE", table, weblog.WEBLOG.in_order(visits=visits), _VISITS)
        fates = {row.reason: row.row_count for row in database.rows(ANY.everything(source=tally))}
    if con is None:
        connections.keep(database.con)
    told = ", ".join(f"{reason} {lines:,}" for reason, lines in sorted(fates.items()))
    log.warning(f"Read {sum(fates.values()):,} lines: {told or 'none'}.")
    for note in reader.notes:
        log.warning(note)
    return database.relation(ANY.everything(source=stored))


def evaluate(
    source: object,
    *,
    con: Connection | None = None,
    db: File | None = None,
    k: int = 5,
    holdout: int = 5,
    alphas: Sequence[float] = (0, 0.2, 0.5, 0.8, 1),
    question: str | None = None,
    holdout_by: str = "key",
    **options: Any,
) -> Relation:
    """Hold out one basket in `holdout`, mine the rest, and score the top `k` of each ranking.

    question: 'hidden' hides one item of each basket, and gives the rest; 'item' gives each in turn.
        The default is 'hidden' with `partners=`, and otherwise 'item'.
    holdout_by: 'key', or 'time' for the latest baskets.
    """
    parsed = Options.parse(options)
    k, holdout = whole_number("k", k, 1), whole_number("holdout", holdout, 2)
    alphas = [Options.parse({"alpha": alpha}).alpha for alpha in alphas]
    trial = evaluation.Trial(
        k, holdout, alphas, question or ("hidden" if parsed.partners else "item"), holdout_by
    )
    with _working(source, con, db, None, parsed, read_only=True) as database:
        rows = evaluation.evaluate(database, source, parsed, trial)
    if con is None:
        connections.keep(database.con)
    return rows


def check(
    source: object,
    *,
    rules: object = None,
    con: Connection | None = None,
    db: File | None = None,
    into: str = "mining",
    **options: Any,
) -> Relation:
    """Count rules on `source`, however rare they are there.

    rules: a model or its file, whose rules then get a verdict; pairs of an antecedent and a
        consequent; or a source of two such columns. If omitted, the model `into` of `con` or `db`.
    options: how to read the source. A model's own apply unless you give others, but not its `where`.
    """
    if spark.is_session(con) or isinstance(rules, SparkModel):
        raise SqlminerError("check cannot be used with Spark.")
    limits = Options.parse({name: options.get(name) for name in LIMITS})
    with ExitStack() as stack:
        database = stack.enter_context(_working(source, con, db, None, limits, read_only=True))
        is_file = isinstance(rules, str | os.PathLike) and os.path.isfile(rules)  # noqa: PTH113
        if rules is None and con is None and db is None:
            raise SqlminerError(
                "Give the rules to check: a model's file as --db or --rules, or a table of them."
            )
        if rules is None or (is_file and db and Path(str(rules)).samefile(db)):
            rules = load(database.con, into)
        elif is_file and locks.database_kind(Path(str(rules))):
            rules = stack.enter_context(load(str(rules), into))
        stored = rules.stored() if isinstance(rules, Model) else None
        rows = checking.check(
            database, source, stored or rules, checking.settings(source, stored, options)
        )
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
        unwinding_on_sigterm(),
        connections.workplace(con, db, out, read_only) as database,
        settings.limits(database.con, options.memory_limit, options.threads),
        database.working(preserve_insertion_order="false"),
    ):
        database.show_sql = options.show_sql
        yield database
        database.show_sql = False


def _check_name(name: object) -> None:
    if not isinstance(name, str) or not name.strip():
        raise SqlminerError(f"A schema or table needs a name, not {name!r}.")
    if name.lower().partition(".")[0] in ("temp", "system", "information_schema", "pg_catalog"):
        raise SqlminerError(f"DuckDB keeps the name {name!r} for itself. Choose another.")

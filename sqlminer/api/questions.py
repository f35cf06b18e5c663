"""The functions that ask about a source, and store nothing."""

import os
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from sqlminer.api.mining import load, working
from sqlminer.api.model import Model, SparkModel
from sqlminer.db import connections, locks, spark, user_sql
from sqlminer.db.connections import File
from sqlminer.db.duck import Connection, Relation
from sqlminer.db.limits import Limits
from sqlminer.db.paths import expanded
from sqlminer.errors import SqlminerError
from sqlminer.options import LIMITS, Options
from sqlminer.questions import checking, evaluation
from sqlminer.specs import whole_number


def evaluate(
    source: object,
    *,
    con: Connection | None = None,
    db: File | None = None,
    k: int = 5,
    holdout: int = 5,
    alphas: Sequence[float] = (0, 0.2, 0.5, 0.8, 1),
    source_db: File | None = None,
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
    with working(source, con, expanded(db), None, parsed, True, expanded(source_db)) as database:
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
    source_db: File | None = None,
    into: str = "mining",
    **options: Any,
) -> Relation:
    """Count rules on `source`, however rare they are there.

    rules: a model or its file, whose rules then get a verdict; pairs of an antecedent and a
        consequent; or a source of two such columns. If omitted, the model `into` of `con` or `db`.
    options: how to read the source. A model's own apply unless you give others, but not its `where`.
    """
    if spark.is_session(con) or isinstance(rules, SparkModel):
        raise SqlminerError(
            "check cannot be used with Spark. Mine there with out=FILE, and check that model on local data."
        )
    rules, db, source_db = expanded(rules), expanded(db), expanded(source_db)
    limits = Options.parse({name: options.get(name) for name in LIMITS})
    with user_sql.keeping_secrets(rules, *options.values()), ExitStack() as stack:
        database = stack.enter_context(working(source, con, db, None, limits, True, source_db))
        is_file = isinstance(rules, str | os.PathLike) and os.path.isfile(rules)  # noqa: PTH113
        if rules is None and con is None and db is None:
            raise SqlminerError(
                "Give the rules to check: a model's file as --db or --rules, or a table of them."
            )
        if rules is None or (is_file and db and Path(str(rules)).samefile(db)):
            rules = load(database.con, into if "." in into else f"{database.catalog}.{into}")
        elif is_file and locks.database_kind(Path(str(rules))):
            rules = stack.enter_context(load(str(rules), into))
        if isinstance(rules, Model) and rules.con is not database.con:
            stack.enter_context(Limits(limits.memory_limit, limits.threads).hold(rules.con))
        stored = rules.stored() if isinstance(rules, Model) else None
        rows = checking.check(
            database, source, stored or rules, checking.settings(source, stored, options)
        )
    if con is None:
        connections.keep(database.con)
    return rows

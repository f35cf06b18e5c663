"""One run: Lines -> Baskets -> Found -> Counts -> Stored."""

import json
import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from sqlminer import counts, sources, store
from sqlminer.counts.rules import count_gone
from sqlminer.db import secrets, user_sql
from sqlminer.db.base import Database
from sqlminer.db.paths import current_folder
from sqlminer.encode import encode
from sqlminer.errors import DoesNotFit, SqlminerError, each_warning_once, log
from sqlminer.options import SPECS, Options
from sqlminer.records import Baskets, Engine, Found, Lines, Origin, Previous, Shape
from sqlminer.search import search
from sqlminer.search.apriori import LargeLevel
from sqlminer.sources import locate
from sqlminer.store.stored import Stored, Writer, object_names

_TOO_LARGE = Engine("sql", "the search is too large for FP-Growth's memory")


def run(
    db: Database,
    source: object,
    options: Options,
    into: str,
    source_db: str | None = None,
    previous: Previous | None = None,
) -> None:
    shape = Shape.of(options, db.distributed)
    source = locate.resolved(db, source)
    lines = sources.read(db, source, options, shape)
    options = replace(options, **lines.settled)
    baskets, found = find(db, lines, options, shape)
    if previous and not baskets.item_counts.rows:
        raise SqlminerError(
            "The source now has no basket with an item, so the model is left as it was. "
            "To replace it with an empty one, mine again."
        )
    counted = counts.count(db, baskets, found, lines.clock, options, shape)

    log.info("Storing the model")
    with db.publishing(into, object_names()) as publish:
        write = Writer(db, publish)
        model = store.write_model(write, Stored(db, options, lines.by, {}), baskets, found, counted)
        notes = (*lines.notes, *found.notes)
        if rules := model.get("rules"):
            recounted = counts.count_rules(
                db, rules, baskets, found, counted, lines.clock, options, shape
            )
            model, notes = (
                store.views.write_comparisons(write, model, recounted),
                notes + recounted.notes,
            )
            if previous and previous.rules:
                if previous.earlier and store.views.is_unchanged(model, previous.rules):
                    before = previous.earlier
                    notes += (
                        "Nothing is new, so rule_changes is still that of the last refresh that found a change.",
                    )
                else:
                    gone = count_gone(db, baskets, previous.rules, rules, shape)
                    before = previous.rules, db.table(store.views.recounts(model, previous, gone))
                model = store.views.write_changes(write, model, *before)
        store.tables.write_run(
            write, model, _origin(db, source, source_db, options), baskets, notes
        )


def find(db: Database, lines: Lines, options: Options, shape: Shape) -> tuple[Baskets, Found]:
    """Under `auto`, the other engine starts again if the first proves the wrong one."""

    def attempt(engine: Engine) -> tuple[Baskets, Found]:
        with db.scratch(only_on_failure=True):
            baskets = encode(db, lines, engine, options, shape)
            return baskets, search(db, baskets, lines.clock, options, shape)

    with each_warning_once():
        try:
            return attempt(Engine(options.engine))
        except LargeLevel as level:
            other = Engine("fpgrowth", f"the work is heavy ({level})")
        except DoesNotFit:
            if options.engine != "auto":
                raise
            other = _TOO_LARGE
        try:
            return attempt(other)
        except DoesNotFit:
            pass
        return attempt(_TOO_LARGE)


def _origin(db: Database, source: object, source_db: str | None, options: Options) -> Origin:
    given = {name: value for name, value in options.given().items() if name != "show_sql"}
    for name, value in given.items():
        if SPECS[name].kind == "SQL":
            given[name] = _as_stored(db, value)
        elif isinstance(value, Mapping):
            given[name] = {str(item): fact for item, fact in value.items()}
        elif SPECS[name].kind == "SOURCE" and not isinstance(value, list | tuple):
            given[name] = _repeatable(db, value)
    return Origin(
        source=_repeatable(db, source),
        source_db=source_db,
        options=json.dumps(given, default=str),
        folder=current_folder() if db.live and db.reads_files else None,
    )


def _repeatable(db: Database, source: object) -> str:
    """A source as a later run can find it again, from any folder; or `<its type>` if none can."""
    if not isinstance(source, str | os.PathLike) or source == "-":
        return "<standard input>" if isinstance(source, str) else f"<{type(source).__name__}>"
    if db.live and locate.files_in(source):
        return str(Path(source).expanduser().absolute())
    return (
        _as_stored(db, str(source))
        if locate.QUERY.match(str(source))
        else secrets.masked(str(source))
    )


def _as_stored(db: Database, sql: str) -> str:
    """A model's file goes to dashboards, so it holds no secret."""
    is_local = db.live and db.reads_files and not db.foreign
    return secrets.masked(user_sql.with_absolute_files(sql) if is_local else sql)

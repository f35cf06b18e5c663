"""One run, in order: read the source, search it, publish the model."""

import json
import os
from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path

from sqlminer.db import user_sql
from sqlminer.db.base import Database
from sqlminer.errors import SqlminerError, log
from sqlminer.mining import counting, measures, prepare
from sqlminer.mining.search import find_frequent
from sqlminer.options import Options
from sqlminer.publish import schema
from sqlminer.publish.writer import Writer, object_names
from sqlminer.sources import facts, lines, locate
from sqlminer.sources.reader import reading
from sqlminer.specs import spec


def read(db: Database, source: object, options: Options) -> None:
    """Make `lines`, and the tables of facts about items."""
    log.info("Reading the source")
    with reading(db, options) as reader:
        facts.read_facts(reader)
        with reader.explaining():
            lines.read_lines(reader, source)
        reader.refuse_unused_options()


def finish(db: Database, source: object, options: Options, into: str) -> None:
    about = search(db, source, options)
    if "previous_rules" in db.names and not db.names["item_counts"].rows:
        raise SqlminerError(
            "The source now has no basket with an item, so the model is left as it was. "
            "To replace it with an empty one, mine again."
        )
    log.info("Storing the model")
    with db.publishing(into, object_names()) as publisher:
        schema.write_model(Writer(db, publisher), options, about)


def search(db: Database, source: object, options: Options) -> dict[str, str]:
    """Count all that the model needs. Returns the texts that describe the run."""
    measure = measures.choose(options)
    measures.bind(db, measure, options)
    prepare.prepare(db, options)
    engine = find_frequent(db, measure, options)
    db.bind(max_consequent=options.max_consequent)
    if not measure.closed or options.constrained:
        counting.count_sides(db, measure)
    if options.value:
        counting.add_up_values(db, options)
    if options.negative:
        counting.count_negatives(db, options)

    given = {name: value for name, value in options.given().items() if name != "show_sql"}
    for option in fields(options):
        if spec(option).kind == "SOURCE" and option.name in given:
            given[option.name] = _repeatable(db, given[option.name], rows=True)
        elif spec(option).kind == "SQL" and option.name in given:
            given[option.name] = _with_absolute_files(db, given[option.name])
    return {
        "source_text": str(_repeatable(db, source, rows=False)),
        "options": json.dumps(given, default=str),
        "engine": engine.name,
        "engine_reason": engine.reason,
    }


def _repeatable(db: Database, source: object, rows: bool) -> object:
    """A source as a later run can find it again, from any folder; or `<its type>` if none can."""
    if isinstance(source, str | os.PathLike) and source != "-":
        if db.live and locate.files_in(source):
            return str(Path(source).expanduser().absolute())
        return (
            _with_absolute_files(db, str(source))
            if locate.QUERY.match(str(source))
            else str(source)
        )
    if rows and isinstance(source, Mapping):
        return {str(item): fact for item, fact in source.items()}
    if rows and isinstance(source, list | tuple):
        return source
    return "<standard input>" if isinstance(source, str) else f"<{type(source).__name__}>"


def _with_absolute_files(db: Database, sql: str) -> str:
    return user_sql.with_absolute_files(sql) if db.live and db.reads_files else sql

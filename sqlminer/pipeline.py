"""One run, in order: read the source, search it, publish the model."""

import json
import os
from collections.abc import Mapping

from sqlminer.db.base import Database
from sqlminer.errors import log
from sqlminer.mining import counting, measures, prepare
from sqlminer.mining.search import find_frequent
from sqlminer.options import Options
from sqlminer.publish import schema
from sqlminer.publish.writer import Writer, object_names
from sqlminer.sources import facts, lines
from sqlminer.sources.reader import reading


def run(db: Database, source: object, options: Options, into: str) -> None:
    read(db, source, options)
    about = search(db, source, options)
    log.info("Storing the model")
    with db.publishing(into, object_names()) as publisher:
        schema.write_model(Writer(db, publisher), options, about)


def read(db: Database, source: object, options: Options) -> None:
    """Make `lines`, and the tables of facts about items."""
    log.info("Reading the source")
    with reading(db, options) as reader:
        facts.read_facts(reader)
        with reader.explaining():
            lines.read_lines(reader, source)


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
    given = {name: _storable(value) for name, value in options.given().items()}
    return {
        "source_text": _described(source),
        "options": json.dumps(given, default=_described),
        "engine": engine.name,
        "engine_reason": engine.reason,
    }


def _storable(value: object) -> object:
    return (
        {str(key): inner for key, inner in value.items()} if isinstance(value, Mapping) else value
    )


def _described(source: object) -> str:
    named = isinstance(source, str | os.PathLike)
    return str(source) if named else f"<{type(source).__name__}>"

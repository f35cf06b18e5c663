"""One run: Lines -> Baskets -> Found -> Stored."""

from contextlib import AbstractContextManager
from dataclasses import replace

from sqlminer import analyses, sources
from sqlminer.analyses.base import Run
from sqlminer.db.base import Database, Publish
from sqlminer.encode import choice, encode
from sqlminer.errors import DoesNotFit, SqlminerError, each_warning_once
from sqlminer.options import Options
from sqlminer.records import Baskets, Engine, Found, Lines, Previous, Shape
from sqlminer.search import search
from sqlminer.search.apriori import LargeLevel
from sqlminer.sources import locate
from sqlminer.sources.origin import origin
from sqlminer.store.stored import Stored

_TOO_LARGE = Engine("sql", "the search is too large for FP-Growth's memory")


def run(
    db: Database,
    source: object,
    options: Options,
    publishing: AbstractContextManager[Publish],
    source_db: str | None = None,
    previous: Previous | None = None,
    shape: Shape | None = None,
) -> Stored:
    shape = shape or Shape.of(options, db.distributed)
    source = locate.resolved(db, source)
    with choice.expecting(options.engine, locate.size_of(source)):
        lines = sources.read(db, source, options, shape)
    options = replace(options, **lines.settled)
    baskets, found = find(db, lines, options, shape)
    if previous and not baskets.item_counts.rows:
        raise SqlminerError(
            "The source now has no basket with an item, so the model is left as it was. "
            "To replace it with an empty one, mine again."
        )
    finished = Run(
        db=db,
        options=options,
        shape=shape,
        by=lines.by,
        clock=lines.clock,
        baskets=baskets,
        found=found,
        origin=origin(db, source, source_db, options),
        previous=previous,
        span=lines.span,
        likely_customer=lines.likely_customer,
        notes=[*lines.notes, *found.notes],
    )
    return analyses.write_model(finished, publishing)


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

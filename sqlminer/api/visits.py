"""Cleans web server logs into a table of visits."""

from typing import Any

from sqlminer.api.mining import check_name, working
from sqlminer.db import connections
from sqlminer.db.connections import File
from sqlminer.db.duck import Connection, Relation
from sqlminer.db.paths import expanded
from sqlminer.db.steps import ANY
from sqlminer.errors import SqlminerError, listing, log
from sqlminer.options import WEBLOG_OPTIONS, Options
from sqlminer.records import Shape
from sqlminer.sources import weblog
from sqlminer.sources.readers import reader_for

_VISITS = {
    "": "One row per page view of a visit.",
    "visit": "The visit's number, in order of start.",
    "page": "The page.",
    "time": "When it was asked for.",
}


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
    check_name(table)
    with (
        working(source, con, expanded(db), None, parsed) as database,
        reader_for(database, parsed, Shape()) as reader,
    ):
        database.check_writable()
        database.refuse_to_replace("main", {table.lower()})
        visits = weblog.weblog(reader, source)
        assert visits.tally
        with database.publishing("main", {table.lower()}) as publish:
            stored = publish("TABLE", table, weblog.WEBLOG.in_order(visits=visits.table), _VISITS)
        fates = {
            row.reason: row.row_count for row in database.rows(ANY.everything(source=visits.tally))
        }
    if con is None:
        connections.keep(database.con)
    told = ", ".join(f"{reason} {lines:,}" for reason, lines in sorted(fates.items()))
    log.warning(f"Read {sum(fates.values()):,} lines: {told or 'none'}.")
    for note in reader.notes:
        log.warning(note)
    return database.relation(ANY.everything(source=stored))

"""From web server logs to visits. Python only decodes; parsing and cleaning are in sql/weblog."""

import re
from functools import cache
from pathlib import Path

from sqlminer.db.base import Database
from sqlminer.db.templates import Column, Fragment, Table, fragment
from sqlminer.errors import SqlminerError, listing, log
from sqlminer.sources import locate, text
from sqlminer.sources.layout import Layout
from sqlminer.sources.reader import Reader

_W3C_NEEDS = ("date", "time", "c-ip", "cs-method", "sc-status")


def weblog(reader: Reader, source: object) -> Layout:
    visits, page = read_visits(reader, source), Column("page")
    layout = Layout(visits, ["visit", "page", "time"], {"visit": Column("visit")}, {}, page)
    if reader.options.lifespan or reader.options.period:
        layout.roles["moment"] = Column("time")
    return layout


def read_visits(reader: Reader, source: object) -> Table:
    """Make `visits` (visit, page, time), and a `tally` of what became of each line."""
    db, options = reader.db, reader.options
    files = locate.files_in(source)
    if not files or files.format != "text":
        raise SqlminerError(
            f"The weblog layout reads log files, and there is none called {source}."
        )
    db.bind(
        keep_query=options.keep_query,
        excluded="|".join(_pattern(str(page)) for page in options.exclude_page),
    )
    parts = [_requests(reader, path) for path in files.paths]
    log.info("Splitting visits")
    db.union("requests", parts)
    db.view("weblog/sorted_out")
    db.table("weblog/tally")
    visits = db.table("weblog/visits", minutes=options.timeout or 30.0, time_zone=options.time_zone)
    db.drop(*parts)
    return visits


def _requests(reader: Reader, path: Path) -> Table:
    db = reader.db
    log.info("Reading %s", path)
    file = text.open_leniently(path, reader.options.encoding, reader.folder)
    fields = re.search(r"^#Fields:(.*)", file.sample, re.M)
    if fields and (
        missing := [name for name in _W3C_NEEDS if name not in fields[1].lower().split()]
    ):
        raise SqlminerError(f"{file.name} does not log the fields {listing(missing)}.")
    with reader.explaining():
        make = db.table if fields else db.view
        lines = make(
            "weblog/lines", "log_lines", files=locate.patterns((file.path,)), w3c=bool(fields)
        )
        db.view("weblog/w3c" if fields else "weblog/common", "fields")
        db.table("weblog/robots", matches=_robot_tests())
        requests = db.table("weblog/requests")
    db.drop(lines)
    file.path.unlink()
    health = db.row("weblog/health")
    if health.malformed > health.lines / 2:
        raise SqlminerError(
            f"{file.name} is not a log in the Common, Combined or W3C extended format: "
            f"{health.malformed:,} of its {health.lines:,} lines do not fit, such as\n{health.sample!r}"
        )
    return requests


def _pattern(page: str) -> str:
    return re.sub(r"[^\w*]", lambda sign: text.escaped(sign[0]), page).replace("*", ".*")


@cache
def _robot_tests() -> tuple[Fragment, ...]:
    from crawleruseragents import CRAWLER_USER_AGENTS_DATA

    # As one pattern, the list is too large for the fast matcher.
    patterns = [robot["pattern"] for robot in CRAWLER_USER_AGENTS_DATA]
    joined = ("|".join(patterns[at : at + 100]) for at in range(0, len(patterns), 100))
    return tuple(fragment("weblog/matches", pattern=pattern) for pattern in joined)


def store_visits(db: Database, name: str) -> Table:
    comments = {
        "": "One row per page view of a visit.",
        "visit": "The visit's number, in order of start.",
        "page": "The page.",
        "time": "When it was asked for.",
    }
    with db.publishing("main", {name.lower()}) as publisher:
        return publisher.publish("TABLE", name, "weblog/in_order", comments)

"""From web server logs to visits. Python only decodes; parsing and cleaning are in sql/weblog."""

import re
from functools import cache
from pathlib import Path

from sqlminer.db.steps import Call, Topic
from sqlminer.db.values import Column, Table
from sqlminer.errors import SqlminerError, listing, log
from sqlminer.sources import locate, text
from sqlminer.sources.layout import Layout
from sqlminer.sources.reader import Reader

WEBLOG = Topic("weblog")
_W3C_NEEDS = ("date", "time", "c-ip", "cs-method", "sc-status")


def weblog(reader: Reader, source: object) -> Layout:
    visits, tally = read_visits(reader, source)
    keys: dict[str, object] = {"visit": Column("visit")}
    return Layout(
        visits,
        ["visit", "page", "time"],
        keys,
        {},
        Column("page"),
        moment=Column("time"),
        tally=tally,
    )


def read_visits(reader: Reader, source: object) -> tuple[Table, Table]:
    """The visits (visit, page, time), and a tally of what became of each line."""
    db, options = reader.db, reader.options
    files = locate.files_in(source)
    if not files or files.format != "text":
        raise SqlminerError(
            f"The weblog layout reads log files, and there is none called {source}."
        )
    parts = [_requests(reader, path) for path in files.paths]
    log.info("Splitting visits")
    sorted_out = WEBLOG.sorted_out(requests=db.union(parts))
    tally = db.table(WEBLOG.tally(sorted_out=sorted_out))
    visits = db.table(
        WEBLOG.visits(
            sorted_out=sorted_out, minutes=options.timeout or 30.0, time_zone=options.time_zone
        )
    )
    db.drop(*parts)
    return visits, tally


def _requests(reader: Reader, path: Path) -> Table:
    db, options = reader.db, reader.options
    log.info("Reading %s", path)
    file = text.open_leniently(path, reader.options.encoding, reader.folder)
    fields = re.search(r"^#Fields:(.*)", file.sample, re.M)
    if fields and (
        missing := [name for name in _W3C_NEEDS if name not in fields[1].lower().split()]
    ):
        raise SqlminerError(f"{file.name} does not log the fields {listing(missing)}.")
    excluded = "|".join(_pattern(str(page)) for page in options.exclude_page)
    with reader.explaining():
        read = WEBLOG.lines(files=locate.pattern(file.path), w3c=bool(fields))
        lines = db.table(read) if fields else read
        parsed = (WEBLOG.w3c if fields else WEBLOG.common)(log_lines=lines)
        robots = db.table(WEBLOG.robots(fields=parsed, matches=_robot_tests()))
        requests = db.table(
            WEBLOG.requests(
                fields=parsed, robots=robots, excluded=excluded, keep_query=options.keep_query
            )
        )
    db.drop(lines)
    file.path.unlink()
    health = db.row(WEBLOG.health(requests=requests))
    if health.malformed > health.lines / 2:
        raise SqlminerError(
            f"{file.name} is not a log in the Common, Combined or W3C extended format: "
            f"{health.malformed:,} of its {health.lines:,} lines do not fit, such as\n{health.sample!r}"
        )
    return requests


def _pattern(page: str) -> str:
    return re.sub(r"[^\w*]", lambda sign: text.escaped(sign[0]), page).replace("*", ".*")


@cache
def _robot_tests() -> tuple[Call, ...]:
    from crawleruseragents import CRAWLER_USER_AGENTS_DATA

    # As one pattern, the list is too large for the fast matcher.
    patterns = [robot["pattern"] for robot in CRAWLER_USER_AGENTS_DATA]
    joined = ("|".join(patterns[at : at + 100]) for at in range(0, len(patterns), 100))
    return tuple(WEBLOG.matches(pattern=pattern) for pattern in joined)

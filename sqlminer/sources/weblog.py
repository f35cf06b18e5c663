"""From web server logs to visits. Python only decodes; parsing and cleaning are in sql/weblog."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from sqlminer.db.steps import Call, Topic
from sqlminer.db.values import Column, Table
from sqlminer.errors import SqlminerError, listing, log
from sqlminer.sources import locate, logformats, text
from sqlminer.sources.advice import Unclear
from sqlminer.sources.layout import Layout
from sqlminer.sources.reader import Opened, Origin, Reader
from sqlminer.sources.text import TextFile

WEBLOG = Topic("weblog")
_JOINED_BYTES = 2**24
_AND_OTHERS = " with the files like it"


def weblog(reader: Reader, source: object) -> Layout:
    """A row per page view: visit, page, time."""
    db, options = reader.db, reader.options
    files = locate.files_in(source)
    if not files or files.format not in ("text", "json"):
        raise SqlminerError(
            f"The weblog layout reads log files, and there is none called {source}."
        )
    requests = {file.name: _requests(reader, file) for file in _joined(reader, files.paths)}
    _refuse_other_formats(reader, requests)
    parts = list(requests.values())
    log.info("Splitting visits")
    sorted_out = WEBLOG.sorted_out(requests=reader.union(parts))
    tally = db.table(WEBLOG.tally(sorted_out=sorted_out))
    sites = [row.site for row in db.rows(WEBLOG.sites(sorted_out=sorted_out))]
    site = (options.site or "").lower().removeprefix("www.") or next(iter(sites), None)
    if others := [other for other in sites if other != site]:
        reader.notes.append(
            f"Pages of {site} go by their path; those of {listing(others, 3)} have the host in front."
        )
    visits = db.table(
        WEBLOG.visits(
            reader.shape,
            sorted_out=sorted_out,
            site=site,
            minutes=options.timeout or 30.0,
            time_zone=options.time_zone,
        )
    )
    db.drop(*parts)
    return Layout(
        table=visits,
        opened=Opened(visits, reader.db.columns(visits), origin=Origin.LOG),
        keys={"visit": Column("visit")},
        cells={},
        item=Column("page"),
        roles={"moment": Column("time")} | ({"utc": Column("utc")} if reader.shape.ordered else {}),
        tally=tally,
        settled={"site": site},
    )


def _joined(reader: Reader, paths: Iterable[Path]) -> Iterator[TextFile]:
    """Copies of the files, with small ones of a kind as one. A server in a cloud writes thousands."""
    waiting: dict[object, TextFile] = {}
    for path in paths:
        log.info("Reading %s", path)
        file = text.open_leniently(path, reader.options.encoding, reader.folder)
        kind = logformats.kind(file) or reader.options.log_format or (file.sample and path)
        if first := waiting.get(kind):
            text.move_to_end(file, first)
            file = replace(first, name=first.name.removesuffix(_AND_OTHERS) + _AND_OTHERS)
        waiting[kind] = file
        if file.path.stat().st_size > _JOINED_BYTES:
            yield waiting.pop(kind)
    yield from waiting.values()


def _requests(reader: Reader, file: TextFile) -> Table:
    db, options = reader.db, reader.options
    excluded, kept = (
        "|".join(_pattern(str(page)) for page in pages)
        for pages in (options.exclude_page, options.keep_page)
    )
    with reader.explaining():
        fields = logformats.fields(reader, file)
        robots = db.table(WEBLOG.robots(fields=fields, matches=_robot_tests()))
        requests = db.table(
            WEBLOG.requests(
                fields=fields,
                robots=robots,
                excluded=excluded,
                kept=kept,
                keep_query=options.keep_query,
            )
        )
    file.path.unlink()
    return requests


def _refuse_other_formats(reader: Reader, requests: dict[str, Table]) -> None:
    health = {name: reader.db.row(WEBLOG.health(requests=rows)) for name, rows in requests.items()}
    name, worst = max(health.items(), key=lambda file: file[1].malformed - file[1].lines / 2)
    mostly = sum(file.malformed - file.lines / 2 for file in health.values()) > 0
    fits = any(file.malformed < file.lines for file in health.values())
    if mostly and not (fits and reader.options.as_is):
        format = (
            "that --log-format" if reader.options.log_format else "a format that sqlminer knows"
        )
        raise (Unclear if fits else SqlminerError)(
            f"{name.replace('standard input', 'Standard input')} is not a log in {format}: {worst.malformed:,} of its "
            f"{worst.lines:,} lines do not fit, such as\n{worst.sample!r}\nGive --log-format the text of the "
            "server's LogFormat or log_format line."
        )
    if worst.malformed > worst.lines / 2:
        reader.notes.append(
            f"Most lines of {Path(name).name} are malformed, such as {worst.sample!r}."
        )


def _pattern(page: str) -> str:
    return re.sub(r"[^\w*]", lambda sign: text.escaped(sign[0]), page).replace("*", ".*")


@cache
def _robot_tests() -> tuple[Call, ...]:
    from crawleruseragents import CRAWLER_USER_AGENTS_DATA

    # As one pattern, the list is too large for the fast matcher.
    patterns = [robot["pattern"] for robot in CRAWLER_USER_AGENTS_DATA]
    joined = ("|".join(patterns[at : at + 100]) for at in range(0, len(patterns), 100))
    return tuple(WEBLOG.matches(pattern=pattern) for pattern in joined)

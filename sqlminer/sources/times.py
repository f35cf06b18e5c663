"""The run's times: cut to its granularity and numbered; shelf dates and the obsolete date."""

from sqlminer.db.base import Database
from sqlminer.db.templates import Alias, Column, Table, fragment
from sqlminer.errors import SqlminerError
from sqlminer.options import Options
from sqlminer.sources import columns, tables
from sqlminer.sources.reader import Reader

_SECONDS = {"hour": 3600, "day": 86400, "week": 604800, "month": 1}


def bind_time(reader: Reader, counted: bool) -> None:
    """Say how a basket's `moment` becomes its time, granule and period.

    `counted` times are whole numbers, which are used as they are.
    """
    db, options = reader.db, reader.options
    if counted and (options.granularity or options.period):
        raise SqlminerError(
            f"{'--period' if options.period else '--granularity'} needs dates or times, but column "
            f"{options.time!r} holds whole numbers. If they are dates, give --date-format."
        )
    moment = Column("moment")
    db.bind(
        lifespan=options.lifespan,
        cut_time=cut(options, counted, moment),
        granule=granule(options, counted, moment),
    )
    bind_period(db, options)
    if options.obsolete_before is not None:
        table = db.table("sources/value", value=options.obsolete)
        [when] = _times(reader, counted, table, db.columns(table), "--obsolete-before")
        numbered = Alias(granule(options, counted, when), "granule")
        db.table("sources/project", "obsolete_before", source=table, columns=(numbered,))
    if options.availability is not None:
        _read_availability(reader, counted)


def bind_period(db: Database, options: Options) -> None:
    moment = Column("moment")
    if options.period in ("hour-of-day", "weekday", "month-of-year"):
        db.bind(period=fragment("temporal/cycle", period=options.period, time=moment))
    elif options.period:
        db.bind(period=fragment("temporal/cut", unit=options.period, time=moment))


def _read_availability(reader: Reader, counted: bool) -> None:
    db, options = reader.db, reader.options
    listed = tables.read(reader, "availability", facts=2)
    types = dict(zip(("fact1", "fact2"), listed.types, strict=True))
    start, end = _times(reader, counted, listed.table, types, "--availability")
    db.view(
        "temporal/availability",
        cut_from=cut(options, counted, start),
        cut_to=cut(options, counted, end),
        first=granule(options, counted, start),
        last=granule(options, counted, end),
    )


def _times(
    reader: Reader, counted: bool, table: Table, types: dict[str, str], option: str
) -> list[object]:
    values, kinds = columns.times(reader.db, table, types, reader.options, option)
    if kinds - {counted}:
        kind = "whole numbers" if counted else "dates"
        raise SqlminerError(f"{option} must be given in {kind}, like the time column.")
    return [value or fragment("temporal/no_time", counted_time=counted) for value in values]


def cut(options: Options, counted: bool, time: object) -> object:
    unit = options.granularity or "day"
    return (
        time if counted else fragment("temporal/cut", unit=unit, hourly=unit == "hour", time=time)
    )


def granule(options: Options, counted: bool, time: object) -> object:
    unit = options.granularity or "day"
    return fragment(
        "temporal/granule",
        time=cut(options, counted, time),
        counted_time=counted,
        granularity=unit,
        seconds=_SECONDS[unit],
    )

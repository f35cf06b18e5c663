"""The run's times: cut to its granularity, numbered, and put in periods.

`counted` says that times are whole numbers, which are used as they are. A script cannot know, so
there it is None, and macros decide.
"""

import re
from dataclasses import replace

from sqlminer.db.steps import ANY, Rows, Topic
from sqlminer.db.values import Alias, Column, Table, Verbatim
from sqlminer.errors import SqlminerError
from sqlminer.options import Options
from sqlminer.records import Clock
from sqlminer.sources import columns
from sqlminer.sources.advice import Unclear
from sqlminer.sources.layout import Layout
from sqlminer.sources.reader import UNSEEN, Reader

TIMES, SCRIPT, LINES = Topic("times"), Topic("script"), Topic("lines")
CHECKS, CELLS = Topic("checks"), Topic("cells")
_MONTH, _DAY = "(19|20)[0-9]{2}(0[1-9]|1[0-2])", "(0[1-9]|[12][0-9]|3[01])"
_SPELT = {
    "%Y%m": _MONTH,
    "%Y%m%d": _MONTH + _DAY,
    "%Y%m%d%H%M": _MONTH + _DAY + "[0-2][0-9][0-5][0-9]",
    "%Y%m%d%H%M%S": _MONTH + _DAY + "[0-2][0-9]([0-5][0-9]){2}",
}
_SECONDS = {"hour": 3600, "day": 86400, "week": 604800, "month": 1}


def settled(reader: Reader, layout: Layout, lines: Table) -> tuple[Table, bool | None]:
    """The lines, with numbers such as 20240131 as dates; and whether times are still `counted`."""
    db, counted = reader.db, layout.counted_time
    seen = counted and [row.text for row in db.rows(CHECKS.one_time(lines=lines))]
    if counted is not False and not (db.live and db.reads_files):
        spelt = CHECKS.number_like(lines=lines, pattern="|".join(_SPELT.values()))
        db.check(spelt, "Times such as {examples} spell dates. Make them dates in a SELECT.")
    for format, pattern in _SPELT.items():
        if (
            seen
            and re.fullmatch(pattern, seen[0])
            and db.rows(CHECKS.number_like(lines=lines, pattern=pattern))
        ):
            reader.notes.append(f"Times such as {seen[0]} are read as dates.")
            reader.options = replace(reader.options, date_format=format)
            return db.table(CELLS.dated_lines(lines=lines, format=format)), False
    if reader.options.period == "hour-of-day" and not counted and not layout.tally:
        problem = "--period hour-of-day needs times of day, and --time has only dates, such as {examples}."
        try:
            db.check(CHECKS.all_midnight(lines=lines), problem)
        except SqlminerError as error:
            for name in filter(re.compile("time|hour", re.I).search, layout.columns):
                if name.casefold() != str(reader.options.time).casefold():
                    raise Unclear(str(error), time=f"{reader.options.time},{name}") from None
            raise
    return lines, counted


def clock(reader: Reader, counted: bool | None) -> Clock:
    options, moment = reader.options, Column("moment")
    if counted and (options.granularity or options.period):
        raise SqlminerError(
            f"{'--period' if options.period else '--granularity'} needs dates or times, but column "
            f"{options.time!r} holds whole numbers. If they are dates, give --date-format."
        )
    if options.period in ("hour-of-day", "weekday", "month-of-year"):
        period = TIMES.cycle(period=options.period, time=moment)
    else:
        period = TIMES.cut(unit=options.period, hourly=False, time=moment)
    return Clock(
        cut(options, counted, moment),
        granule(options, counted, moment),
        period,
        SCRIPT.month(time=moment)
        if counted is None
        else 0
        if counted
        else TIMES.month(time=moment),
        *_instant(options, counted, moment),
        _obsolete(reader, counted),
    )


def latest(reader: Reader, lines: Table, clock: Clock, counted: bool | None) -> Table:
    """The lines that --last keeps."""
    db, shape = reader.db, reader.shape
    ages = db.table(LINES.ages(shape, lines=lines, instant=clock.instant, span=clock.last))
    if counted is False:
        db.check(
            LINES.in_the_future(ages=ages),
            "The newest basket is dated {examples}, in the future, so --last would keep next to "
            "nothing. Correct it, or leave it out with --where.",
        )
    length = f"{reader.options.last:,} {'units' if counted else 'days'}"
    reader.notes.append(ANY.everything(source=db.table(LINES.window(ages=ages, length=length))))
    return db.table(LINES.latest(shape, lines=lines, ages=ages))


def _instant(options: Options, counted: bool | None, time: object) -> tuple[object, object, object]:
    if counted is None:
        return SCRIPT.instant(time=time), SCRIPT.within(time=time), SCRIPT.last(time=time)
    if counted and (options.within or 0) % 1:
        raise SqlminerError("--within must be a whole number, as the times are.")
    within, last = (
        round((span or 0) * (1 if counted else 86_400e6)) for span in (options.within, options.last)
    )
    return (
        time if counted else TIMES.microseconds(time=time, time_zone=options.time_zone),
        within,
        last,
    )


def cut(options: Options, counted: bool | None, time: object) -> object:
    unit = options.granularity or "day"
    if counted is None:
        return SCRIPT.cut(time=time)
    return time if counted else TIMES.cut(unit=unit, hourly=unit == "hour", time=time)


def granule(options: Options, counted: bool | None, time: object) -> object:
    unit = options.granularity or "day"
    if counted is None:
        return SCRIPT.granule(time=time)
    return (
        time
        if counted
        else TIMES.granule(time=cut(options, counted, time), unit=unit, seconds=_SECONDS[unit])
    )


def like_the_baskets(
    reader: Reader, counted: bool | None, table: Rows, types: dict[str, str], option: str
) -> list[object]:
    values, kinds = columns.times(reader, table, types, option)
    if kinds - {counted}:
        kind = "whole numbers" if counted else "dates"
        raise SqlminerError(f"{option} must be given in {kind}, like the time column.")
    return [value or TIMES.missing(counted=counted) for value in values]


def _obsolete(reader: Reader, counted: bool | None) -> Rows | None:
    if reader.options.obsolete_before is None:
        return None
    text = str(reader.options.obsolete_before)
    table = ANY.value(value=int(text) if re.fullmatch(r"-?\d{1,18}", text) else text)
    types = {"value": UNSEEN} if counted is None else reader.db.columns(table)
    [when] = like_the_baskets(reader, counted, table, types, "--obsolete-before")
    return ANY.project(source=table, columns=Alias(granule(reader.options, counted, when), "value"))


def define_macros(reader: Reader) -> None:
    db, options, t = reader.db, reader.options, Column("t")
    db.run(
        SCRIPT.moment_macro(
            plain=TIMES.local(column=t, time_zone=None),
            zoned=TIMES.local(column=t, time_zone=options.time_zone or "UTC"),
            written=columns.time_in_order(options, options.date_format or "day-first", t),
            has_format=bool(options.date_format),
            whole_numbers=not (options.granularity or options.period),
        )
    )
    for name, of_time, of_number in (
        ("sqlminer_cut", cut(options, False, t), t),
        ("sqlminer_granule", granule(options, False, t), t),
        ("sqlminer_month", TIMES.month(time=t), 0),
        *zip(
            ("sqlminer_instant", "sqlminer_within", "sqlminer_last"),
            _instant(options, False, t),
            (t, int(options.within or 0), options.last or 0),
            strict=True,
        ),
    ):
        db.run(SCRIPT.time_macro(name=Verbatim(name), of_time=of_time, of_number=of_number))

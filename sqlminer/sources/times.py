"""The run's times: cut to its granularity, numbered, and put in periods."""

import re
from dataclasses import dataclass, replace

from sqlminer.db.steps import ANY, Rows, Topic
from sqlminer.db.values import Alias, Column, Table
from sqlminer.errors import SqlminerError
from sqlminer.options import Options
from sqlminer.records import Clock
from sqlminer.sources import columns
from sqlminer.sources.advice import Undecided
from sqlminer.sources.columns import TimeKind
from sqlminer.sources.layout import Layout
from sqlminer.sources.reader import UNSEEN, Opened, Reader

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


@dataclass(frozen=True)
class Scale:
    """What the baskets' times are. The run's other times must be the same."""

    kind: TimeKind
    date_format: str | None


def settled(reader: Reader, layout: Layout, lines: Table) -> tuple[Table, Scale]:
    """The lines, with numbers such as 20240131 as dates."""
    db, kind = reader.db, layout.time_kind
    seen = kind == "numbers" and [row.text for row in db.rows(CHECKS.one_time(lines=lines))]
    if kind != "dates" and not layout.opened.origin.has_sample:
        spelt = CHECKS.number_like(lines=lines, pattern="|".join(_SPELT.values()))
        db.check(spelt, "Times such as {examples} spell dates. Make them dates in a SELECT.")
    for format, pattern in _SPELT.items():
        if (
            seen
            and re.fullmatch(pattern, seen[0])
            and db.rows(CHECKS.number_like(lines=lines, pattern=pattern))
        ):
            reader.notes.append(f"Times such as {seen[0]} are read as dates.")
            return db.table(CELLS.dated_lines(lines=lines, format=format)), Scale("dates", format)
    if seen and _are_serials(reader, layout, lines):
        reader.notes.append(f"Times such as {seen[0]} are read as a spreadsheet's dates.")
        return db.table(CELLS.serial_lines(lines=lines)), Scale("dates", None)
    if reader.options.period == "hour-of-day" and kind != "numbers" and not layout.tally:
        problem = "--period hour-of-day needs times of day, and --time has only dates, such as {examples}."
        try:
            db.check(CHECKS.all_midnight(lines=lines), problem)
        except SqlminerError as error:
            for name in filter(re.compile("time|hour", re.I).search, layout.opened.columns):
                if name.casefold() != str(reader.options.time).casefold():
                    raise Undecided(str(error), time=f"{reader.options.time},{name}") from None
            raise
    return lines, Scale(kind, reader.options.date_format)


def _are_serials(reader: Reader, layout: Layout, lines: Table) -> bool:
    """Whether a file's dates have lost their format, and are days from 1995 to 2036."""
    options = reader.options
    is_date = re.search("date|day|datum|fecha", str(options.time), re.I)
    if options.as_is or not (layout.opened.file and is_date):
        return False
    return bool(reader.db.rows(CHECKS.number_like(lines=lines, pattern="(3[5-9]|4[0-9])[0-9]{3}")))


def clock(reader: Reader, scale: Scale, has_utc: bool) -> Clock:
    options, moment = reader.options, Column("moment")
    if scale.kind == "numbers" and (options.granularity or options.period):
        raise SqlminerError(
            f"{'--period' if options.period else '--granularity'} needs dates or times, but column "
            f"{options.time!r} holds whole numbers. If they are dates, give --date-format."
        )
    if scale.kind == "numbers" and (options.within or 0) % 1:
        raise SqlminerError("--within must be a whole number, as the times are.")
    if options.period in ("hour-of-day", "weekday", "month-of-year"):
        period = TIMES.cycle(period=options.period, time=moment)
    else:
        period = TIMES.cut(unit=options.period, hourly=False, time=moment)
    parts = measures(options, scale.kind, moment)
    return Clock(
        time=parts.pop("cut"),
        period=period,
        line_time=Column("utc" if has_utc else "moment", "l"),
        order=measures(replace(options, time_zone=None), scale.kind, moment)["instant"],
        obsolete_before=_obsolete(reader, scale),
        **parts,
    )


def latest(reader: Reader, lines: Table, clock: Clock, scale: Scale) -> Table:
    """The lines that --last keeps."""
    db, shape = reader.db, reader.shape
    ages = db.table(LINES.ages(shape, lines=lines, instant=clock.instant, span=clock.last))
    if scale.kind == "dates":
        db.check(
            LINES.in_the_future(ages=ages),
            "The newest basket is dated {examples}, in the future, so --last would keep next to "
            "nothing. Correct it, or leave it out with --where.",
        )
    length = f"{reader.options.last:,} {'units' if scale.kind == 'numbers' else 'days'}"
    reader.notes.append(ANY.everything(source=db.table(LINES.window(ages=ages, length=length))))
    return db.table(LINES.latest(shape, lines=lines, ages=ages))


def measures(options: Options, kind: TimeKind, time: object) -> dict[str, object]:
    """What a run needs to know of a time, as `Clock` describes it."""
    unit, spans = options.granularity or "day", {"within": options.within, "last": options.last}
    if kind == "numbers":
        lengths = {name: int(span or 0) for name, span in spans.items()}
        return {"cut": time, "granule": time, "month": 0, "instant": time, **lengths}
    if kind == "either":
        of_number = measures(options, "numbers", SCRIPT.as_number(column=time))
        return {
            name: SCRIPT.either(column=time, of_number=of_number[name], of_date=of_date)
            for name, of_date in measures(options, "dates", SCRIPT.as_local(column=time)).items()
        }
    cut = TIMES.cut(unit=unit, hourly=unit == "hour", time=time)
    return {
        "cut": cut,
        "granule": TIMES.granule(time=cut, unit=unit, seconds=_SECONDS[unit]),
        "month": TIMES.month(time=time),
        "instant": TIMES.microseconds(time=time, time_zone=options.time_zone),
        **{name: round((days or 0) * 86_400e6) for name, days in spans.items()},
    }


def like_the_baskets(
    reader: Reader, scale: Scale, opened: Opened, option: str
) -> list[dict[str, object]]:
    """The measures of each of these columns."""
    values, kinds = columns.times(reader, opened, option, scale.date_format)
    if kinds - {scale.kind}:
        kind = "whole numbers" if scale.kind == "numbers" else "dates"
        raise SqlminerError(f"{option} must be given in {kind}, like the time column.")
    missing = TIMES.missing(whole_numbers=scale.kind == "numbers")
    return [measures(reader.options, scale.kind, value or missing) for value in values]


def _obsolete(reader: Reader, scale: Scale) -> Rows | None:
    if reader.options.obsolete_before is None:
        return None
    text = str(reader.options.obsolete_before)
    table = ANY.value(value=int(text) if re.fullmatch(r"-?\d{1,18}", text) else text)
    types = {"value": UNSEEN} if scale.kind == "either" else reader.db.columns(table)
    [when] = like_the_baskets(reader, scale, Opened(table, types), "--obsolete-before")
    return ANY.project(source=table, columns=Alias(when["granule"], "value"))
